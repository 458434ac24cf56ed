"""The difference between two sets of numbers, as they are and at equal length."""

from typing import Any

import numpy as np

from coherence_eval.base.arrays import FloatArray
from coherence_eval.comparing.contrast import LEVEL, Measure
from coherence_eval.evaluation import paired_test

# A network's score of one text varies by this share with the batch that the text is in.
_ROUNDING = 1e-5
_SPARE_OBSERVATIONS = 3


def gains(a: FloatArray, b: FloatArray) -> FloatArray:
    return np.where(np.abs(b - a) > _ROUNDING * np.abs([a, b]).max(initial=0), b - a, 0.0)


def counts(differences: FloatArray) -> dict[str, Any]:
    signs = {"wins": differences > 0, "ties": differences == 0, "losses": differences < 0}
    return {name: int(found.sum()) for name, found in signs.items()}


def paired(name: str, a: FloatArray, b: FloatArray) -> Measure:
    own = gains(a, b)
    value, low, high, p, *_ = paired_test(own, np.zeros_like(own))
    figures = {"a": a.mean(), "b": b.mean(), "difference": value, "low": low, "high": high}
    return Measure(name=name, **figures, p=p, n=len(own), **counts(own))


def unpaired(name: str, a: FloatArray, b: FloatArray) -> Measure:
    test = _between_groups(a, b, np.empty((len(a) + len(b), 0)))
    figures = test or {"difference": b.mean() - a.mean(), "p": 1.0}
    return Measure(name=name, a=a.mean(), b=b.mean(), n=len(a) + len(b), **figures)


def paired_at_equal_length(
    name: str, a: FloatArray, b: FloatArray, lengths_a: FloatArray, lengths_b: FloatArray
) -> Measure | None:
    """Fit each pair's gain to its change of length, and take the gain at no change."""
    own, changes = gains(a, b), lengths_b - lengths_a
    test = _regress(own, np.ones(len(own)), changes, len(own) - 1 - changes.shape[1])
    if test is None:
        return None
    slopes = np.linalg.lstsq(changes, own - test["difference"])[0]
    left = gains(a, a + own - changes @ slopes)
    return Measure(name=name, at_equal_length=True, n=len(own), **test, **counts(left))


def unpaired_at_equal_length(
    name: str, a: FloatArray, b: FloatArray, lengths_a: FloatArray, lengths_b: FloatArray
) -> Measure | None:
    test = _between_groups(a, b, np.vstack([lengths_a, lengths_b]))
    return Measure(name=name, at_equal_length=True, n=len(a) + len(b), **test) if test else None


def _between_groups(a: FloatArray, b: FloatArray, lengths: FloatArray) -> dict[str, Any] | None:
    is_b = np.repeat([0.0, 1.0], [len(a), len(b)])
    others = np.column_stack([np.ones(len(is_b)), lengths])
    # The smaller group's freedom is the cautious choice where their spreads differ.
    return _regress(np.concatenate([a, b]), is_b, others, min(len(a), len(b)) - 1)


def _regress(
    values: FloatArray, effect: FloatArray, others: FloatArray, freedom: int
) -> dict[str, Any] | None:
    """Return the least-squares weight of `effect` beside `others`, with its interval and p.

    The errors are HC3's, which allow that short texts' scores spread more than long ones'.
    It is None where there are too few values, or where `others` cannot be told from the effect.
    """
    from scipy.special import stdtr, stdtrit

    design = np.column_stack([effect, others])
    rank = np.linalg.matrix_rank(design)
    if freedom < _SPARE_OBSERVATIONS or rank == np.linalg.matrix_rank(others):
        return None
    inverse = np.linalg.pinv(design)
    weights = inverse @ values
    leverage = np.einsum("ij,ji->i", design, inverse)
    left_out = (values - design @ weights) / np.maximum(1 - leverage, _ROUNDING)
    error = float(np.linalg.norm(inverse[0] * left_out))
    value = float(weights[0]) if abs(weights[0]) > 1e-10 * np.abs(values).max() else 0.0
    margin = float(stdtrit(freedom, 1 - LEVEL / 2)) * error
    p = float(2 * stdtr(freedom, -abs(value) / error)) if error else float(value == 0)
    return {"difference": value, "low": value - margin, "high": value + margin, "p": p}
