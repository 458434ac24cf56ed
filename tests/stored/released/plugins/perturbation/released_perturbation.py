"""A plugin of coh-eval: the perturbation `released-perturbation`."""

from collections.abc import Sequence
from random import Random

from coherence_eval import Document, Perturbation, Sentence, hookimpl
from pydantic import Field


class ReleasedPerturbationPerturbation(Perturbation):
    """Breaks a sentence off before its end."""

    name = "released-perturbation"

    kept: int = Field(default=3, ge=1, description="The words that stay.")

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> list[Sentence] | None:
        sentences = list(document.sentences)
        rows = [row for row, each in enumerate(sentences) if len(each.words) > self.kept + 1]
        if not rows:
            return None  # The task counts the texts to which it cannot apply.
        row = random.choice(rows)
        sentences[row] = Sentence(sentences[row].words[: self.kept])
        return sentences


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedPerturbationPerturbation]


@hookimpl
def coh_eval_interface() -> int:
    return 1
