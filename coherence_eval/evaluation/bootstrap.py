"""Intervals over source documents, since pieces and shuffles of one text are not independent."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coherence_eval.base.arrays import FloatArray

RESAMPLES = 2000
DRAWS_AT_ONCE = 1 << 21


class Estimate(NamedTuple):
    """A figure with its 95% interval. Whatever is undefined is None."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def from_resamples(cls, value: float, resampled: FloatArray, sources: int) -> "Estimate":
        """Return the figure with the middle 95% of its resampled values, leaving out NaNs.

        `sources` is the number of units that were resampled. One alone gives no interval.
        """
        defined = resampled[~np.isnan(resampled)]
        if np.isnan(value):
            return cls(None, None, None)
        if sources < 2 or not len(defined):
            return cls(float(value), None, None)
        low, high = np.percentile(defined, [2.5, 97.5])
        return cls(float(value), float(low), float(high))


class Bootstrap:
    """Gives intervals for figures that are worked out from sums, such as a mean or a rate.

    `values` has a number, or a row of numbers, for each item. `sources` names the text that each
    item comes from; by default, each is its own. The sources are drawn with replacement 2,000
    times, each with all of its items. The draws depend on the seed and the sources' names alone,
    so every model gets the same ones.

        Bootstrap(scores).mean()
        Bootstrap([(wins, pairs), ...], sources).estimate(lambda wins, pairs: wins / pairs)
    """

    def __init__(
        self, values: ArrayLike, sources: Sequence[str] | None = None, seed: int = 0
    ) -> None:
        rows = np.asarray(values, dtype=np.float64)
        self._sums = sum_by_source(np.column_stack([rows, np.ones(len(rows))]), sources)
        self._resampled = _resample_sums(self._sums, seed)

    def estimate(self, figure: Callable[..., FloatArray]) -> Estimate:
        """Return a figure with its interval. `figure` gets an array of sums for each column."""
        return self._estimate(lambda sums: figure(*sums.T[:-1]))

    def mean(self) -> Estimate:
        """Return the mean of the items' first column, with its interval."""
        return self._estimate(lambda sums: sums[:, 0] / sums[:, -1])

    def _estimate(self, figure: Callable[[FloatArray], FloatArray]) -> Estimate:
        with np.errstate(invalid="ignore", divide="ignore"):
            (value,) = figure(self._sums.sum(axis=0, keepdims=True))
            return Estimate.from_resamples(value, figure(self._resampled), len(self._sums))


def sum_by_source(rows: FloatArray, sources: Sequence[str] | None) -> FloatArray:
    """Add up each source's rows. Sources are sorted, so all models get the same resamples."""
    if not len(rows):
        raise ValueError("there are no values")
    if sources is None:
        return rows
    if len(sources) != len(rows):
        raise ValueError(f"{len(rows):,} values, but {len(sources):,} sources")
    names, numbers = np.unique(sources, return_inverse=True)
    sums = np.zeros((len(names), rows.shape[1]))
    np.add.at(sums, numbers, rows)
    return sums


def _resample_sums(by_source: FloatArray, seed: int) -> FloatArray:
    """Return the column sums of each resample of the rows."""
    generator = np.random.default_rng(seed)
    size = len(by_source)
    step = max(1, DRAWS_AT_ONCE // size)
    sums = []
    for start in range(0, RESAMPLES, step):
        draws = generator.integers(size, size=(min(step, RESAMPLES - start), size))
        sums.append(np.stack([column[draws].sum(axis=1) for column in by_source.T], axis=1))
    return np.concatenate(sums)
