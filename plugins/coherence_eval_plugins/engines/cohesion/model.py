"""The shipped network, which says how two sentences stood in their text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coherence_eval import Document, FloatArray
from coherence_eval_plugins.engines.annotating.network import Network, chances
from coherence_eval_plugins.engines.annotating.notes import Notes, Pair, once_a_pair, once_each
from coherence_eval_plugins.engines.annotating.weights import SHIPPED, Networks, open_networks
from coherence_eval_plugins.engines.cohesion.features import Gist, pair_names

NAME = "cohesion"
CLASSES = ("next", "previous", "later", "earlier")
"""Where the second sentence of a pair stood, seen from the first."""

STRANGERS = 3
"""In training, the pairs of other classes for each pair of the class "next"."""


class Bond(NamedTuple):
    """`follows` is the chance that the second was written to follow the first, at even odds before.

    `state` is the hidden layer and the scores, which other networks read.
    """

    follows: float
    state: NDArray[np.float16]


class Cohesion:
    def __init__(self, weights: Networks) -> None:
        self.weights = weights

    def has_seen(self, document: Document) -> bool:
        return document in self.weights.seen

    def bonds(self, pairs: Iterable[Pair]) -> list[Bond]:
        return once_a_pair(pairs, (self, "bonds"), self._bonds)

    def _bonds(self, pairs: Sequence[Pair]) -> Iterator[Bond]:
        network = self.weights[NAME]
        firsts, seconds = zip(*pairs, strict=True)
        both = list(zip(gists(firsts), gists(seconds), strict=True))
        total = network.named("pair", (pair_names(a, b) for a, b in both))
        total += network.term("product", np.array([a.meaning * b.meaning for a, b in both]))
        for side, own in enumerate((firsts, seconds)):
            total += [each[side] for each in once_each(own, self, lambda new: _sides(network, new))]
        hidden = network.hidden(total)
        shares = chances(network.read_out(hidden))
        follows = STRANGERS * shares[:, 0] / (1 + (STRANGERS - 1) * shares[:, 0])
        states = np.hstack([hidden, np.log(shares + 1e-3)]).astype(np.float16)
        return map(Bond, follows.round(9).tolist(), states)


def gists(sentences: Iterable[Notes]) -> list[Gist]:
    return once_each(sentences, Gist, lambda new: map(Gist, new))


def _sides(network: Network, sentences: Sequence[Notes]) -> FloatArray:
    own = gists(sentences)
    rows = network.vocabularies["first"].rows(each.names for each in own)
    vectors = np.array([each.vector for each in own])
    terms = (
        network.term(side, rows) + network.term(f"{side} meaning", vectors)
        for side in ("first", "second")
    )
    return np.stack(list(terms), axis=1)


@cache
def shipped() -> Cohesion:
    """Trained annotators read its states, so other weights would need a file of another name."""
    return Cohesion(open_networks(SHIPPED / "cohesion.zip", NAME))
