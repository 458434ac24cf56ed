"""Damage to texts, and what a scorer that tunes itself learns from."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import ClassVar

from coherence_eval.data.documents import Document, Sentence
from coherence_eval.interfaces.component import Component


class Perturbation(Component):
    """Damages a text in a way that a shuffle of its sentences does not."""

    kind = "perturbation"

    only_reorders: ClassVar[bool] = False
    """Whether it moves sentences and changes none, as in a shuffle of the paragraphs."""

    @abstractmethod
    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        """Return the damaged text's sentences, or None if the document offers no way to do it.

        `others` are texts to borrow from, and may include this one. Only the words and spaces of
        the sentences count: they are annotated afresh. All randomness must come from `random`.
        """


@dataclass(frozen=True, kw_only=True)
class Curriculum:
    """Sound texts, and ways to damage them. `dev` may be empty. All runs share `checkpoints`."""

    documents: Sequence[Document]
    dev: Sequence[Document]
    perturbations: Sequence[Perturbation]
    seed: int
    checkpoints: Path
