"""Counting a grid's transitions for many orders at once.

Most cells are nil, so only windows that hold a filled cell are visited, each from its first
filled cell; the all-nil windows are the remainder. Windows are counted by kind, and each kind is
expanded to the Cartesian product of its cells once, however many orders share it.

A window or a transition is one integer: a digit for each sentence (0 is nil), under a leading
digit for its group, which stands for its class of entity and its length.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coherence_eval import CorpusError, FloatArray, Grid, IntArray

_CELLS_AT_ONCE = 1 << 19
_LARGEST_TABLE = 1 << 20


class Transitions(NamedTuple):
    """Transition `t` has the roles `roles[steps[:lengths[t], t]]`, and a count in each order.

    Transitions are sorted by group. Each group starts, at `group_starts`, with its all-nil one.
    """

    roles: list[str]
    classes: IntArray
    lengths: IntArray
    steps: IntArray
    group_starts: IntArray
    counts: FloatArray


class _Cells(NamedTuple):
    """The filled cells, sorted by column. A cell stands for `weights` columns like its own."""

    rows: IntArray
    columns: IntArray
    contents: IntArray
    classes: IntArray
    weights: IntArray


@dataclass(frozen=True)
class _Code:
    base: int
    digits: int
    groups: int

    def __post_init__(self) -> None:
        if self.size >= 1 << 62:
            raise CorpusError(
                f"a document has {self.base - 1:,} different roles or cells, too many for "
                f"transitions of length {self.digits}; choose shorter `lengths`"
            )

    @property
    def group_size(self) -> int:
        return int(self.base**self.digits)

    @property
    def size(self) -> int:
        return self.groups * self.group_size

    @property
    def powers(self) -> IntArray:
        return self.base ** np.arange(self.digits + 1)

    @property
    def all_nil(self) -> IntArray:
        return np.arange(self.groups) * self.group_size

    def split(self, codes: IntArray) -> tuple[IntArray, IntArray]:
        """Return each code's group, and a row of digits for each sentence."""
        shifted = np.stack([codes // power for power in self.powers.tolist()])
        return shifted[-1], shifted[:-1] - shifted[1:] * self.base

    def distinct(self, codes: IntArray) -> tuple[IntArray, IntArray]:
        """Return the sorted distinct codes, with all all-nil ones, and each code's place there."""
        if self.size > _LARGEST_TABLE:
            found = np.union1d(codes, self.all_nil)
            return found, np.searchsorted(found, codes)
        seen = np.zeros(self.size, dtype=bool)
        seen[codes] = seen[:: self.group_size] = True
        found = seen.nonzero()[0]
        places = np.empty(self.size, dtype=np.int32)
        places[found] = np.arange(len(found))
        return found, places[codes].astype(np.int64)


def count_transitions(
    grid: Grid, orders: IntArray, classes: IntArray, lengths: tuple[int, ...]
) -> Transitions:
    """Count the transitions of these ascending lengths. `classes` is 0 or 1 for each column."""
    code = _Code(len(grid.role_sets) + 1, lengths[-1], 2 * len(lengths))
    cells = _merge_lone_cells(grid, classes)
    step = max(1, _CELLS_AT_ONCE // max(1, len(cells.rows)))
    windows, counts = _side_by_side(
        [
            _count_windows(cells, orders[start : start + step], lengths, code)
            for start in range(0, len(orders), step)
        ]
    )
    per_column = np.maximum(grid.height + 1 - np.array(lengths), 0)
    totals = (np.bincount(classes, minlength=2)[:, None] * per_column).reshape(-1, 1)
    all_nil = windows.searchsorted(code.all_nil)
    counts[all_nil] = totals - np.add.reduceat(counts, all_nil)
    return _expand(windows, counts, code, grid, lengths)


def _merge_lone_cells(grid: Grid, classes: IntArray) -> _Cells:
    """Keep one of the columns whose only cell is the same. Most entities occur just once."""
    cell_classes = classes[grid.columns]
    lone = np.bincount(grid.columns)[grid.columns] == 1
    likeness = (grid.rows * len(grid.role_sets) + grid.contents) * 2 + cell_classes
    keys = np.where(lone, likeness, np.arange(-len(lone), 0))
    _, kept, weights = np.unique(keys, return_index=True, return_counts=True)
    columns = np.where(lone[kept], len(classes) + np.arange(len(kept)), grid.columns[kept])
    return _Cells(grid.rows[kept], columns, grid.contents[kept] + 1, cell_classes[kept], weights)


def _count_windows(
    cells: _Cells, orders: IntArray, lengths: tuple[int, ...], code: _Code
) -> tuple[IntArray, FloatArray]:
    """Return the kinds of window that hold a filled cell, and their counts in each order."""
    height, longest, powers = orders.shape[1], code.digits, code.powers
    # The columns are laid end to end on one line, too far apart to share a window.
    offsets = cells.columns * (height + longest)
    packed = (orders.argsort(axis=1)[:, cells.rows] + offsets) << 24 | cells.contents
    packed.sort(axis=1)
    line, contents = packed >> 24, packed & 0xFFFFFF
    places = line - offsets

    # ahead[n] is the code of the n + 1 cells that start with this one.
    ahead = np.repeat(contents[None], longest, axis=0)
    spans = np.arange(longest + 1)
    worth = np.where(spans <= spans[:-1, None], powers, 0)
    nils_before = places.copy()
    for later in range(1, longest):
        distance = np.minimum(line[:, later:] - line[:, :-later], longest)
        ahead[:, :, :-later] += worth.take(distance, axis=1) * contents[:, later:]
        if later == 1:
            np.minimum(places[:, 1:], distance - 1, out=nils_before[:, 1:])

    shapes = [(i, nils, n - nils) for i, n in enumerate(lengths) for nils in range(n)]
    group, nils, rest = np.array(shapes).T[:, :, None, None]
    groups = group + cells.classes * len(lengths)
    codes = ahead[rest.ravel() - 1] * powers[nils] + groups * code.group_size
    fits = (nils <= nils_before) & (rest <= height - places)

    kinds, kind_of = code.distinct(codes * fits)
    slots = kind_of * len(orders) + np.arange(len(orders))[:, None]
    counts = np.bincount(slots.ravel(), (fits * cells.weights).ravel(), len(kinds) * len(orders))
    return kinds, counts.astype(np.float64, copy=False).reshape(len(kinds), len(orders))


def _side_by_side(parts: list[tuple[IntArray, FloatArray]]) -> tuple[IntArray, FloatArray]:
    if len(parts) == 1:
        return parts[0]
    kinds = np.unique(np.concatenate([own for own, _ in parts]))
    blocks = [np.zeros((len(kinds), counts.shape[1])) for _, counts in parts]
    for block, (own, counts) in zip(blocks, parts, strict=True):
        block[kinds.searchsorted(own)] = counts
    return kinds, np.hstack(blocks)


def _expand(
    windows: IntArray, counts: FloatArray, window_code: _Code, grid: Grid, lengths: tuple[int, ...]
) -> Transitions:
    """Turn counts of windows of cells into counts of transitions of single roles."""
    from scipy.sparse import csc_array

    roles = ["nil", *sorted({role for cell in grid.role_sets for role in cell})]
    numbers = {role: number for number, role in enumerate(roles)}
    members = np.array([0] + [numbers[role] for cell in grid.role_sets for role in cell])
    sizes = np.array([1, *map(len, grid.role_sets)])
    firsts = sizes.cumsum() - sizes
    code = _Code(len(roles), window_code.digits, window_code.groups)

    groups, cells = window_code.split(windows)
    products = sizes[cells].prod(axis=0)
    bounds = np.concatenate([[0], products.cumsum()])
    # Number each window's transitions, and read that number as a choice of one role in each cell.
    choice = np.arange(bounds[-1]) - bounds[:-1].repeat(products)
    codes = (groups * code.group_size).repeat(products)
    for power, cell in zip(code.powers[:-1], cells.repeat(products, axis=1), strict=True):
        choice, member = np.divmod(choice, sizes[cell])
        codes += members[firsts[cell] + member] * power

    found, place = code.distinct(codes)
    spread = csc_array((np.ones(len(place)), place, bounds), shape=(len(found), len(windows)))
    groups, steps = code.split(found)
    classes, length_numbers = np.divmod(groups, len(lengths))
    return Transitions(
        roles=roles,
        classes=classes,
        lengths=np.array(lengths)[length_numbers],
        steps=steps,
        group_starts=found.searchsorted(code.all_nil),
        counts=spread @ counts,
    )
