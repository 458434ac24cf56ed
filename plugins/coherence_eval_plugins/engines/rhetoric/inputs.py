"""What the parser's two networks read: one for links within a sentence, and one for those between.

The first classes of each say how good a link is, and the others which relation it has.
"""

from typing import NamedTuple

import numpy as np

from coherence_eval import Document, IntArray
from coherence_eval_plugins.engines.annotating.notes import Notes
from coherence_eval_plugins.engines.rhetoric.features import Clauses
from coherence_eval_plugins.engines.rhetoric.trees import FAR
from coherence_eval_plugins.support.layers import CLAUSES

WITHIN_CLASSES = ["link"]
BETWEEN_CLASSES = [f"option {each}" for each in range(FAR + 1)]
_MOST_CLAUSES = 14  # More are parsed in pieces, as the time grows with the cube of their number.

Bounds = tuple[tuple[int, int], ...]


def clause_bounds(document: Document) -> list[Bounds]:
    found: list[set[tuple[int, int]]] = [set() for _ in document.sentences]
    for mark in document.layer(CLAUSES.name) or ():
        for row, start, end in mark.spans:
            found[row].add((start, end))
    return [tuple(sorted(each)) for each in found]


class Piece(NamedTuple):
    """Some clauses of a sentence. `pairs` has each of them with each as its head, itself too."""

    clauses: range
    own: list[list[str]]
    pairs: list[list[str]]

    def sides(self) -> tuple[IntArray, IntArray]:
        return np.divmod(np.arange(len(self.pairs)), len(self.own))


def pieces(notes: Notes, bounds: Bounds) -> list[Piece]:
    clauses, every = Clauses(notes.tree, bounds), range(len(bounds))
    return [
        Piece(run, list(map(clauses.own, run)), [clauses.pair(a, b) for a in run for b in run])
        for run in (every[first : first + _MOST_CLAUSES] for first in every[::_MOST_CLAUSES])
    ]
