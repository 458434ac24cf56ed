"""The `relation-strength` scorer."""

from collections.abc import Sequence

import numpy as np

from coherence_eval import Document, FloatArray, IntArray, Relation, Scorer

_LEAST_DOUBT = 0.001


class RelationStrength(Scorer):
    """How sure a parser is that each sentence is related to the next: the mean of the log-odds.

    It learns nothing. It keeps the confidence that roles lose, and so is a good part of `combine`.
    """

    name = "relation-strength"
    needs = frozenset({"relations"})

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        written = list(range(len(document)))
        versions = (document if own == written else document.select(own) for own in orders.tolist())
        chances = np.array([sorted(map(_chance, each.relations_between())) for each in versions])
        odds = (chances + _LEAST_DOUBT) / (1 - chances + _LEAST_DOUBT)
        return np.asarray(np.log(odds).sum(axis=1) / max(1, len(document) - 1))


def _chance(relations: Sequence[Relation]) -> float:
    own = (1 - each.confidence if each.type == "NoRel" else each.confidence for each in relations)
    return max(own, default=0)
