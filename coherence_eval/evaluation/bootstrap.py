"""Intervals and tests over source documents, since shuffles of one text are not independent."""

from collections.abc import Sequence

import numpy as np

from coherence_eval.base.arrays import FloatArray

RESAMPLES = 2000
SIGN_FLIPS = 9999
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


def interval(resampled: FloatArray, sources: int) -> tuple[float, float] | tuple[None, None]:
    """Return the middle 95% of the resampled figures that are defined."""
    defined = resampled[~np.isnan(resampled)]
    if sources < 2 or not len(defined):
        return None, None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def paired_p_value(differences: FloatArray, seed: int) -> float:
    """Test, two-sided, whether the sources' differences between two models are centred on 0.

    Each source's difference gets a random sign. Sums as large as the observed one count against
    it, so a model compared with itself gets 1.
    """
    generator = np.random.default_rng(seed)
    step = max(1, _DRAWS_AT_ONCE // len(differences))
    observed = abs(differences.sum()) - 1e-9  # Equal sums may differ by rounding.
    as_large = 0
    for start in range(0, SIGN_FLIPS, step):
        signs = (
            generator.integers(2, size=(min(step, SIGN_FLIPS - start), len(differences))) * 2 - 1
        )
        as_large += int((np.abs(signs @ differences) >= observed).sum())
    return (as_large + 1) / (SIGN_FLIPS + 1)
