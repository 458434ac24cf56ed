"""Rank correlations, for many bootstrap resamples at once.

Each row of `weights` is a resample, and says how often it holds each item. A result equals that of
the items so repeated. It is NaN where a side is constant.
"""

import numpy as np

from coherence_eval import FloatArray, IntArray

METRICS = ("spearman", "kendall", "partial_spearman")
FEWEST_FOR_PARTIAL = 4
_ROUNDING = 1e-9


def correlations(
    x: FloatArray, y: FloatArray, controls: FloatArray, weights: FloatArray
) -> FloatArray:
    """Return a column for each of `METRICS`. The last takes out the ranks of the `controls`.

    Each control, and the mean, uses up an item. With too few, what is left says nothing.
    """
    ranks = np.stack([_ranks(each, weights) for each in (x, y, *controls.T)], axis=1)
    products = (ranks * weights[:, None]) @ ranks.transpose(0, 2, 1)
    own, across, among = products[:, :2, :2], products[:, :2, 2:], products[:, 2:, 2:]
    left = own - across @ np.linalg.pinv(among, _ROUNDING, hermitian=True) @ across.swapaxes(1, 2)
    partial = _cosine(left, own) if len(x) >= FEWEST_FOR_PARTIAL else np.full(len(weights), np.nan)
    return np.stack([_cosine(own, own), _kendall(x, y, weights), partial], axis=1)


def _cosine(products: FloatArray, scale: FloatArray) -> FloatArray:
    sizes = np.diagonal(products, axis1=1, axis2=2)
    varies = sizes > _ROUNDING * np.diagonal(scale, axis1=1, axis2=2)
    lengths = np.sqrt(np.where(varies, sizes, np.nan).prod(axis=1))
    return np.asarray(np.clip(products[:, 0, 1] / lengths, -1, 1))


def _class_sizes(values: FloatArray, weights: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return each item's place among the distinct values, and the weight of each of those."""
    _, classes, counts = np.unique(values, return_inverse=True, return_counts=True)
    by_class = weights[:, np.argsort(classes, kind="stable")]
    return classes, np.add.reduceat(by_class, np.cumsum(counts) - counts, axis=1)


def _ranks(values: FloatArray, weights: FloatArray) -> FloatArray:
    """Return mid-ranks, centred on 0."""
    classes, sizes = _class_sizes(values, weights)
    reached = sizes.cumsum(axis=1)
    return np.asarray((reached - sizes / 2 - reached[:, -1:] / 2)[:, classes])


def _kendall(x: FloatArray, y: FloatArray, weights: FloatArray) -> FloatArray:
    """Tau-b. Each pair is counted at the highest bit in which its two classes of y differ."""
    (x_classes, x_sizes), (y_classes, y_sizes) = _class_sizes(x, weights), _class_sizes(y, weights)
    surplus = np.zeros(len(weights))
    for bit in range(int(y_classes.max()).bit_length()):
        above, upper = np.divmod(y_classes // 2**bit, 2)
        within = _ranks(above * len(x) + x_classes, weights) - _ranks(above, weights)
        surplus += 2 * (weights * within) @ upper
    untied = [(own.sum(axis=1) ** 2 - (own**2).sum(axis=1)) / 2 for own in (x_sizes, y_sizes)]
    return np.asarray(surplus / np.sqrt(np.where(np.min(untied, 0), np.prod(untied, 0), np.nan)))
