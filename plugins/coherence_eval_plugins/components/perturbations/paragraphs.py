"""The `paragraph-shuffle` perturbation."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from coherence_eval import Document, Perturbation, Sentence

_SENTENCES_IN_A_RUN = 3


class ParagraphShuffle(Perturbation):
    """Puts the paragraphs in another order, and keeps each one whole.

    A text that has no paragraph breaks is cut into runs of three sentences.
    """

    name = "paragraph-shuffle"
    only_reorders = True
    optional_layers = frozenset({"paragraphs"})

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        marks = document.layer("paragraphs") or ()
        starts = {0, *(mark.spans[0].sentence for mark in marks)}
        if len(starts) < 2:
            starts = set(range(0, len(document), _SENTENCES_IN_A_RUN))
        written = [document.sentences[a:b] for a, b in pairwise([*sorted(starts), len(document)])]
        if len(set(written)) < 2:
            return None
        moved = list(written)
        while moved == written:
            random.shuffle(moved)
        return [sentence for paragraph in moved for sentence in paragraph]
