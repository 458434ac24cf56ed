"""Weighing the faults and the traits so that the score agrees with people's judgements."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from coherence_eval import FloatArray, IntArray
from coherence_eval_plugins.engines.probe.faults import KINDS
from coherence_eval_plugins.engines.probe.heads import KNOTS

PRICES = len(KINDS) * len(KNOTS)
PULLS = (0.2, 0.5)
"""How firmly the shipped prices and trait weights were drawn to their prior."""

_PAIRS_FOR_A_TEXT = 20
_LEAST_PRICE = 0.02


class Judgements(NamedTuple):
    """`pairs` holds the numbers of a better and a worse row of `summaries`."""

    summaries: FloatArray
    pairs: IntArray
    weight: float = 1

    def accuracy(self, weights: FloatArray) -> float:
        better, worse = (self.summaries @ weights)[self.pairs.T]
        return float(np.mean(better > worse))


def rated_pairs(ratings: Sequence[float], groups: Sequence[Hashable]) -> IntArray:
    """Pair each text with some others of its group that have another rating."""
    members: dict[Hashable, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    random, pairs = np.random.default_rng(0), set()
    for row, group in enumerate(groups):
        own = members[group]
        for place in random.choice(len(own), min(_PAIRS_FOR_A_TEXT, len(own)), replace=False):
            if ratings[row] != ratings[other := own[place]]:
                pairs.add((row, other) if ratings[row] > ratings[other] else (other, row))
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)


def fit_weights(
    judgements: Sequence[Judgements],
    prior: FloatArray,
    pulls: FloatArray,
    level: FloatArray | None = None,
) -> FloatArray:
    """Fit a logistic model of the pairs, in which every fault costs something.

    `pulls` draw the faults' prices and the traits' weights to the `prior`. Each row of `level` is
    a difference between summaries that should make no difference to the score.
    """
    pull = np.repeat(pulls, [PRICES, len(prior) - PRICES])
    flat = np.zeros((0, len(prior))) if level is None else level

    def loss(weights: FloatArray) -> tuple[float, FloatArray]:
        moved, gaps = weights - prior, flat @ weights
        total, slope = pull @ moved**2 + gaps @ gaps, 2 * (pull * moved + gaps @ flat)
        for summaries, pairs, weight in judgements:
            margins = np.subtract(*(summaries @ weights)[pairs.T])
            total += weight * np.logaddexp(0, -margins).mean()
            misses = weight * expit(-margins) / len(pairs)
            better, worse = (np.bincount(side, misses, len(summaries)) for side in pairs.T)
            slope += (worse - better) @ summaries
        return float(total), slope

    floors = [_LEAST_PRICE] * PRICES + [None] * (len(prior) - PRICES)
    fitted = minimize(loss, prior, jac=True, bounds=[(each, None) for each in floors])
    return np.asarray(fitted.x)
