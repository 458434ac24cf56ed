"""Intervals from resampling source documents, since shuffles of one text are not independent."""

from collections.abc import Sequence

import numpy as np

from coherence_eval import FloatArray

RESAMPLES = 2000
_DRAWS_AT_ONCE = 1 << 21


def sum_by_source(values: FloatArray, sources: Sequence[str]) -> FloatArray:
    """Add up the documents' rows. Sources are sorted, so all models get the same resamples."""
    names, numbers = np.unique(sources, return_inverse=True)
    sums = np.zeros((len(names), values.shape[1]))
    np.add.at(sums, numbers, values)
    return sums


def resample_sums(by_source: FloatArray, seed: int) -> FloatArray:
    """Return the column sums of each resample of the rows."""
    generator = np.random.default_rng(seed)
    size = len(by_source)
    step = max(1, _DRAWS_AT_ONCE // size)
    sums = []
    for start in range(0, RESAMPLES, step):
        draws = generator.integers(size, size=(min(step, RESAMPLES - start), size))
        sums.append(np.stack([column[draws].sum(axis=1) for column in by_source.T], axis=1))
    return np.concatenate(sums)


def interval(resampled: FloatArray) -> tuple[float, float] | tuple[None, None]:
    """Return the middle 95% of the resampled figures that are defined."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return None, None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
