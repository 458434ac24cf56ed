"""How well scores agree with ratings, at each level that the texts allow."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coherence_eval import FloatArray, IntArray
from coherence_eval_tasks.support.correlation import METRICS, correlations
from coherence_eval_tasks.support.rated import Rated

_RESAMPLES = 1000
_CELLS_AT_ONCE = 1 << 20
_FEWEST_SYSTEMS = 3


class Level(NamedTuple):
    """`values` has a column for each metric. Row 0 is the figure, and the rest are resamples.

    `n` counts what each metric is over, since a mean leaves out the groups that lack one.
    """

    part: dict[str, str | int | float]
    values: FloatArray
    n: Sequence[int]


class Agreement:
    """Groups are resampled whole, and alike for every model. A score of NaN leaves its text out."""

    def __init__(self, texts: Sequence[Rated], scores: FloatArray, seed: int) -> None:
        self._names, groups = np.unique([each.group for each in texts], return_inverse=True)
        kept = np.isfinite(scores)
        self._groups, self._scores, self._seed = groups[kept], scores[kept], seed
        texts = [each for each, keep in zip(texts, kept, strict=True) if keep]
        self._ratings = np.array([each.rating for each in texts])
        self._systems = np.array([each.system or "" for each in texts])
        sentences = [each.document.sentences for each in texts]
        self._lengths = np.array([(len(own), sum(len(s.words) for s in own)) for own in sentences])

    def overall(self) -> Level:
        rows = np.arange(len(self._scores))
        return Level(
            {}, np.vstack([self._among(rows, each) for each in self._draws()]), _each(len(rows))
        )

    def within_groups(self, ties_count: bool) -> tuple[Level, list[str]]:
        """Return the mean of the groups' correlations, and the groups that have none.

        If `ties_count`, a group that the raters rank and the model does not has one of 0.
        """
        own = np.full((len(self._names), len(METRICS)), np.nan)
        for rows in _partition(self._groups):
            own[self._groups[rows[0]]] = self._among(rows, np.ones((1, len(own))))
            if ties_count and np.ptp(self._ratings[rows]) and not np.ptp(self._scores[rows]):
                own[self._groups[rows[0]], :2] = 0
        defined = np.isfinite(own)
        means = [_ratio(draws @ np.nan_to_num(own), draws @ defined) for draws in self._draws()]
        level = Level({}, np.vstack(means), defined.sum(axis=0).tolist())
        return level, self._names[~defined[:, 0]].tolist()

    def by_system(self) -> Iterator[Level]:
        """Yield the ranking of the systems, the mean within them, and then each one's own."""
        systems = [rows for rows in _partition(self._systems) if self._systems[rows[0]]]
        if len(systems) >= _FEWEST_SYSTEMS:
            ranked = np.vstack([self._of_means(systems, draws) for draws in self._draws()])
            yield Level({"level": "system"}, ranked, _each(len(systems)))
        if len(systems) > 1:
            blocks = [[self._among(rows, draws) for rows in systems] for draws in self._draws()]
            own = np.concatenate(blocks, axis=1)
            mean = _ratio(np.nansum(own, axis=0), np.isfinite(own).sum(axis=0))
            yield Level(
                {"level": "within-system"}, mean, np.isfinite(own[:, 0]).sum(axis=0).tolist()
            )
            for rows, values in zip(systems, own, strict=True):
                yield Level({"system": str(self._systems[rows[0]])}, values, _each(len(rows)))

    def _draws(self) -> Iterator[FloatArray]:
        """Yield how often each group is drawn: first once each, then in blocks of resamples."""
        size, generator = len(self._names), np.random.default_rng(self._seed)
        yield np.ones((1, size))
        step = max(1, _CELLS_AT_ONCE // max(size, len(self._scores)))
        for start in range(0, _RESAMPLES, step):
            count = min(step, _RESAMPLES - start)
            yield generator.multinomial(size, np.full(size, 1 / size), count).astype(np.float64)

    def _among(self, rows: IntArray, draws: FloatArray) -> FloatArray:
        weights = draws[:, self._groups[rows]]
        return correlations(self._scores[rows], self._ratings[rows], self._lengths[rows], weights)

    def _of_means(self, systems: Sequence[IntArray], draws: FloatArray) -> FloatArray:
        columns = np.column_stack([self._scores, self._ratings, self._lengths])
        weights = [draws[:, self._groups[rows]] for rows in systems]
        sizes = np.stack([each.sum(axis=1) for each in weights], axis=1)
        sums = np.stack([w @ columns[rows] for w, rows in zip(weights, systems, strict=True)], 1)
        # Rounding must not part systems whose means are equal.
        means = (sums / np.maximum(sizes, 1)[..., None]).astype(np.float32).astype(np.float64)
        return np.vstack(
            [
                correlations(own[:, 0], own[:, 1], own[:, 2:], present[None])
                for own, present in zip(means, np.sign(sizes), strict=True)
            ]
        )


def _each(count: int) -> list[int]:
    return [count] * len(METRICS)


def _partition(labels: np.ndarray) -> list[IntArray]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.unique(labels[order], return_index=True)[1][1:])


def _ratio(sums: FloatArray, counts: FloatArray) -> FloatArray:
    return sums / np.where(counts, counts, np.nan)
