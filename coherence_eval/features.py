"""Named feature vectors, the input of linear rankers."""

from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from coherence_eval.arrays import FloatArray
from coherence_eval.training import Training

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Features:
    """One document's features: a row of `values` for each order, a column for each name.

    A feature that is not named is 0, so documents need no shared vocabulary.
    """

    names: tuple[str, ...]
    values: FloatArray

    def __post_init__(self) -> None:
        if self.values.ndim != 2 or self.values.shape[1] != len(self.names):
            raise ValueError(f"{len(self.names)} names, but values of shape {self.values.shape}")


def pair_differences(training: Training[Features]) -> tuple[list[str], "csr_array"]:
    """Return the sorted feature names, and a sparse row of better - worse for each pair."""
    from scipy.sparse import csr_array

    names = sorted(set(chain.from_iterable(item.names for item in training.inputs)))
    numbers = {name: number for number, name in enumerate(names)}
    values, columns, row_sizes = [], [], [np.zeros(1, dtype=np.int64)]
    for item in training.inputs:
        own = np.fromiter(map(numbers.__getitem__, item.names), np.int32, len(item.names))
        present = np.flatnonzero(item.values != 0)
        values.append(item.values.take(present))
        columns.append(np.tile(own, len(item.values)).take(present))
        row_sizes.append(np.diff(present.searchsorted(np.arange(len(item.values) + 1) * len(own))))
    row_starts = np.concatenate(row_sizes).cumsum().astype(np.int32)
    rows = csr_array(
        (np.concatenate(values), np.concatenate(columns), row_starts),
        shape=(len(row_starts) - 1, len(names)),
    )
    del values, columns
    pairs = training.pairs.astype(np.int32)
    subtraction = csr_array(
        (
            np.tile([1.0, -1.0], len(pairs)),
            pairs.ravel(),
            np.arange(0, pairs.size + 1, 2, dtype=np.int32),
        ),
        shape=(len(pairs), rows.shape[0]),
    )
    return names, subtraction @ rows


def mean_norm(rows: "csr_array") -> float:
    """Return the mean Euclidean length of the rows."""
    starts = rows.indptr[:-1][np.diff(rows.indptr) > 0]
    return float(np.sqrt(np.add.reduceat(np.square(rows.data), starts)).sum() / rows.shape[0])
