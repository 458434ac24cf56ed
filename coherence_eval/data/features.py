"""Named feature vectors, the input of linear rankers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from coherence_eval.base.arrays import FloatArray
from coherence_eval.data.training import Training

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Transition(NamedTuple):
    """A run of roles down a column, as a feature. `group` is a class of entities, or "".

    A featurizer that calls its features by `name` gets heatmaps and tables from the tasks.
    """

    group: str
    roles: tuple[str, ...]

    @property
    def name(self) -> str:
        """As in `salient: S -> nil`. Model files store weights under it."""
        return f"{self.group}: " * bool(self.group) + " -> ".join(self.roles)

    @classmethod
    def named(cls, name: str) -> Self:
        """Return the transition of this `name`. Any other feature counts as a run of one role."""
        group, _, roles = name.rpartition(": ")
        return cls(group, tuple(roles.split(" -> ")))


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

    @property
    def transitions(self) -> list[Transition]:
        """The transition that each column counts."""
        return list(map(Transition.named, self.names))


@dataclass(frozen=True, eq=False)
class Unscored(Features):
    """What stands for a scorer's scores, as NaN, where it gave none."""

    reason: str


def stack(items: Sequence[Features]) -> Features:
    """Return the rows of all the items, under all of their names."""
    names = tuple(dict.fromkeys(chain.from_iterable(item.names for item in items)))
    numbers = {name: number for number, name in enumerate(names)}
    blocks = [np.zeros((len(item.values), len(names))) for item in items]
    for block, item in zip(blocks, items, strict=True):
        block[:, list(map(numbers.__getitem__, item.names))] = item.values
    return Features(names, np.vstack(blocks))


def pair_differences(training: Training[Features]) -> tuple[list[str], "csr_array"]:
    """Return the sorted feature names, and a sparse row of better - worse for each pair."""
    from scipy.sparse import csr_array

    names = sorted(set(chain.from_iterable(item.names for item in training.inputs)))
    numbers = {name: number for number, name in enumerate(names)}
    masks = [item.values != 0 for item in training.inputs]
    row_sizes = [np.add.reduce(mask.view(np.uint8), axis=1, dtype=np.int32) for mask in masks]
    row_starts = np.concatenate([[0], *row_sizes]).cumsum().astype(np.int32)
    values, columns = np.empty(row_starts[-1]), np.empty(row_starts[-1], dtype=np.int32)
    filled = 0
    for item, mask in zip(training.inputs, masks, strict=True):
        own = np.fromiter(map(numbers.__getitem__, item.names), np.int32, len(item.names))
        present = np.flatnonzero(mask)
        place = slice(filled, filled + len(present))
        values[place] = item.values.take(present)
        columns[place] = own[None].repeat(len(mask), axis=0).take(present)
        filled = place.stop
    rows = csr_array((values, columns, row_starts), shape=(len(row_starts) - 1, len(names)))
    pairs = training.pairs.astype(np.int32)
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < rows.shape[0]:
        raise IndexError("a pair names a row that the inputs do not have")  # SciPy would crash.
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
