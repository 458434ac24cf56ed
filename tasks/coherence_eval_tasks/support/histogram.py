"""Distributions, for the report."""

from collections.abc import Sequence

import numpy as np

from coherence_eval import Series

_BINS = 20


def histogram(name: str, values: Sequence[float], top: float) -> Series:
    """Return the percentage of the values in each of equal bins from 0 to `top`."""
    # Bins are closed on the right, or rounding would scatter fractions such as 3/20.
    nudged = np.maximum(np.array(values) - 1e-9, 0)
    counts, edges = np.histogram(nudged, bins=_BINS, range=(0, top or 1))
    return Series(name=name, x=edges.tolist(), y=(100 * counts / max(len(values), 1)).tolist())
