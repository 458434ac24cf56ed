"""The `encoder` scorer."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from coherence_eval import Curriculum, Document, Epoch, InputPath, NameOrFolder
from coherence_eval_plugins.components.scorers.pretrained import PretrainedScorer, Texts
from coherence_eval_plugins.engines.neural.adapters import SHIPPED, Adapter
from coherence_eval_plugins.engines.neural.schedule import Tuning

if TYPE_CHECKING:
    from coherence_eval_plugins.engines.neural.encoding import EncoderReader


class Encoder(PretrainedScorer):
    """A pretrained encoder, tuned to prefer originals to damaged texts.

    The score is the mean probability that a sentence was written to follow what is before it.
    `coh-eval train-encoder` tunes another model, or on other texts, as `tuning` says.
    """

    name = "encoder"
    libraries = ("transformers", "peft")

    model: NameOrFolder | None = Field(
        default=None,
        description="An encoder like ALBERT or BERT: its name on Hugging Face, or its folder. "
        "Default: the one that the adapter was tuned for.",
    )
    adapter: InputPath | None = Field(
        default=None, description="A folder from `train-encoder`. Default: the shipped one."
    )
    tuning: Tuning = Tuning()

    @property
    def _adapter(self) -> Adapter:
        return Adapter.open(self.adapter or SHIPPED)

    @property
    def _base(self) -> str:
        return self.model or self._adapter.base

    @property
    def reader(self) -> "EncoderReader":
        from coherence_eval_plugins.engines.neural.encoding import encoder_reader

        return encoder_reader(self._base, self._adapter, self.device, self.precision)

    def check(self) -> None:
        super().check()
        if self.adapter:
            Adapter.open(self.adapter)

    def versions(self) -> dict[str, str]:
        own = {self._base: self.reader.revision, "encoder adapter": self._adapter.checksum}
        return super().versions() | own

    def has_seen(self, document: Document) -> bool:
        return document in self._adapter.seen

    def score_texts(self, texts: Texts) -> Sequence[float]:
        return [own.mean() for own in self.reader.chances(texts)]

    def learn(self, curriculum: Curriculum, out: Path) -> Iterable[Epoch]:
        from coherence_eval_plugins.engines.neural.tuner import Tuner

        return Tuner(self._base, self.tuning, self.device, self.precision).tune(curriculum, out)
