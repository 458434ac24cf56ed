"""The `language-model` scorer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from coherence_eval import NameOrFolder
from coherence_eval_plugins.components.scorers.pretrained import PretrainedScorer, Texts

if TYPE_CHECKING:
    from coherence_eval_plugins.engines.neural.likelihood import LikelihoodReader

DEFAULT_MODEL, WINDOW = "distilbert/distilgpt2", 256


class LanguageModel(PretrainedScorer):
    """A causal language model's mean log-probability of a token, or its gain from context."""

    name = "language-model"

    model: NameOrFolder = Field(
        default=DEFAULT_MODEL,
        min_length=1,
        description="A causal model: its name on Hugging Face, or its folder.",
    )
    measure: Literal["likelihood", "gain"] = Field(
        default="likelihood",
        description="'gain' takes off the likelihood that each sentence has alone, which leaves "
        "out most of fluency and topic.",
    )
    window: int = Field(
        default=WINDOW,
        ge=16,
        le=4096,
        description="The tokens read at once. Windows overlap by up to a third.",
    )

    @property
    def reader(self) -> "LikelihoodReader":
        from coherence_eval_plugins.engines.neural.likelihood import likelihood_reader

        return likelihood_reader(self.model, self.device, self.precision)

    def versions(self) -> dict[str, str]:
        return super().versions() | {self.model: self.reader.revision}

    def score_texts(self, texts: Texts) -> Sequence[float]:
        placed = self.reader.in_place(texts, self.window)
        if self.measure == "gain":
            alone = self.reader.alone(texts, self.window)
            placed = [(sums - own, sizes) for (sums, sizes), own in zip(placed, alone, strict=True)]
        return [sums.sum() / sizes.sum() for sums, sizes in placed]
