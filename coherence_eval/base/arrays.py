"""The NumPy arrays that cross the plugin interface."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
Arrays = Mapping[str, NDArray[Any]]
"""What is stored of something trained: arrays of numbers or text, by name."""


def written_order(document: Sized) -> IntArray:
    """Return `orders` that hold only the order in which the document stands."""
    return np.arange(len(document))[None, :]
