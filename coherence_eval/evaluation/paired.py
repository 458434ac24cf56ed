"""Whether two models, or two sets of texts, differ on the same items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coherence_eval.base.arrays import FloatArray
from coherence_eval.evaluation.bootstrap import DRAWS_AT_ONCE, Bootstrap, sum_by_source

SIGN_FLIPS = 9999
_LEVEL = 0.05


class Difference(NamedTuple):
    """One figure less another, with its 95% interval and the p of a two-sided test.

    `sources` is the number of independent units behind it. `smallest_p` is the least that the
    test's random draws can give, so a `p` equal to it means "this or less".
    """

    value: float
    low: float | None
    high: float | None
    p: float
    sources: int
    smallest_p: float

    @property
    def caution(self) -> str | None:
        """A sentence for the reader where the interval and the test disagree, and else None."""
        if self.low is None or self.high is None:
            return None
        excludes_zero = self.low > 0 or self.high < 0
        if excludes_zero == (self.p < _LEVEL):
            return None
        if excludes_zero:
            return (
                f"The interval excludes 0, but p is {self.p:.2g}. An interval from "
                f"{self.sources:,} sources runs narrow, so go by p: no difference is shown."
            )
        return f"p is {self.p:.2g}, but the interval includes 0, so the evidence is borderline."


def paired_test(
    first: ArrayLike,
    second: ArrayLike,
    sources: Sequence[str] | None = None,
    *,
    trials: ArrayLike | None = None,
    seed: int = 0,
) -> Difference:
    """Compare two lists of numbers that belong to the same items: the first mean less the second.

    `sources` names the text that each item comes from; by default, each is its own. Where the
    numbers are counts, such as wins, `trials` says out of how many, and the rates are compared.

    The interval is a `Bootstrap`'s. The test gives each source's difference a random sign 9,999
    times, and p is the share of the sums that are at least as large as the real one. So equal
    lists get a p of 1, and with five sources or fewer no difference is significant.
    """
    own, other = np.asarray(first, dtype=np.float64), np.asarray(second, dtype=np.float64)
    sizes = np.ones(len(own)) if trials is None else np.asarray(trials, dtype=np.float64)
    if own.ndim != 1 or not own.shape == other.shape == sizes.shape:
        raise ValueError("a paired test needs one number on each side for every item")
    sums = sum_by_source(np.column_stack([own, other, sizes]), sources)
    if not np.isfinite(sums).all():
        raise ValueError("a paired test needs finite numbers; leave out the items that lack one")
    gains, sizes = sums[:, 0] - sums[:, 1], sums[:, 2]
    _, low, high = Bootstrap(np.column_stack([gains, sizes]), seed=seed).estimate(np.divide)
    value = float(gains.sum() / sizes.sum())
    return Difference(value, low, high, _sign_test(gains, seed), len(sums), 1 / (SIGN_FLIPS + 1))


def _sign_test(differences: FloatArray, seed: int) -> float:
    generator = np.random.default_rng(seed)
    step = max(1, DRAWS_AT_ONCE // len(differences))
    # Equal sums may differ by rounding.
    observed = abs(differences.sum()) - 1e-9 * min(1.0, np.abs(differences).max())
    as_large = 0
    for start in range(0, SIGN_FLIPS, step):
        signs = (
            generator.integers(2, size=(min(step, SIGN_FLIPS - start), len(differences))) * 2 - 1
        )
        as_large += int((np.abs(signs @ differences) >= observed).sum())
    return (as_large + 1) / (SIGN_FLIPS + 1)
