"""Counting a grid's transitions for many orders at once.

Most cells are nil, so the windows down a column are of three kinds. Those with one filled cell are
counted in bulk, from the nils before and after each cell. The few with several are listed, and each
is expanded to the Cartesian product of its cells. The all-nil windows are the remainder.
"""

from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from coherence_eval import FloatArray, Grid, IntArray
from coherence_eval_plugins.engines.transition_codes import Code

_CELLS_AT_ONCE = 1 << 16
_LARGEST_MATRIX = 1 << 16


class _Shapes(NamedTuple):
    """The windows that can have their first filled cell in one place, one in each column.

    A window has `nils` before that cell and `rest` after it. `length` is a place in `lengths`.
    `steps` gives, for each digit, the distance from that cell, or -1 where the digit is nil.
    `alone` says which windows hold no other, for each number of nils before and after the cell.
    """

    length: IntArray
    nils: IntArray
    rest: IntArray
    steps: IntArray
    alone: FloatArray


class _Sets(NamedTuple):
    """Set `i` has the `sizes[i]` roles from `members[firsts[i]]` on. Set 0 is nil alone."""

    members: IntArray
    sizes: IntArray
    firsts: IntArray


class _Cells(NamedTuple):
    """The filled cells of each order, one order after another, down each column in turn.

    They lie on one `line`, on which the columns are too far apart to share a window. `before` and
    `after` count the nils next to a cell, and `below` the rows under it.
    """

    line: IntArray
    sets: IntArray
    before: IntArray
    after: IntArray
    below: IntArray
    orders: IntArray
    classes: IntArray


_Counted = tuple[IntArray, IntArray, FloatArray]
"""Transitions, the order that each is in, and how often. A transition may be listed many times."""


def count_transitions(
    grid: Grid, orders: IntArray, classes: IntArray, code: Code
) -> tuple[IntArray, FloatArray]:
    """Return the sorted transitions that occur, with all all-nil ones, and each order's counts.

    `classes` gives each column's place in `code.classes`.
    """
    sizes = np.array([1, *map(len, grid.role_sets)])
    members = [0, *map(code.digit_of.__getitem__, chain.from_iterable(grid.role_sets))]
    sets = _Sets(np.array(members), sizes, sizes.cumsum() - sizes)
    shapes = _shapes(code.lengths)
    step = max(1, _CELLS_AT_ONCE // (len(grid.rows) + len(sizes) * len(shapes.alone)))
    parts = []
    for start in range(0, len(orders), step):
        own = orders[start : start + step]
        cells = _lay_out(grid, own, classes, code.lengths[-1])
        counted = [
            _with_one_cell(cells, sets, shapes, code, len(own)),
            *_with_several_cells(cells, sets, shapes, code),
        ]
        parts.append(_add_up(counted, code, len(own)))
    found, counts = _one_above_another(parts)
    per_column = [max(0, grid.height + 1 - length) for length in code.lengths]
    windows = np.bincount(classes, minlength=len(code.classes))[:, None] * per_column
    counts[:, found.searchsorted(code.all_nil)] += windows.ravel()
    return found, counts


@cache
def _shapes(lengths: tuple[int, ...]) -> _Shapes:
    listed = [(i, nils, n - 1 - nils) for i, n in enumerate(lengths) for nils in range(n)]
    length, nils, rest = np.array(listed).T
    digits = np.arange(lengths[-1])[:, None]
    steps = np.where((nils <= digits) & (digits <= nils + rest), digits - nils, -1)
    alone = (nils <= digits)[:, None] & (rest <= digits)
    return _Shapes(length, nils, rest, steps, alone.reshape(-1, len(listed)).astype(np.float64))


def _lay_out(grid: Grid, orders: IntArray, classes: IntArray, longest: int) -> _Cells:
    room, bits = grid.height + longest, len(grid.role_sets).bit_length()
    starts = (np.arange(len(orders))[:, None] * len(classes) + grid.columns) * room
    packed = (orders.argsort(axis=1).take(grid.rows, axis=1) + starts) << bits | grid.contents + 1
    packed.sort(axis=1)
    line = packed.ravel() >> bits
    before = line - starts.ravel()
    below = grid.height - 1 - before
    between = line[1:] - line[:-1] - 1
    after = below.copy()
    np.minimum(before[1:], between, out=before[1:])
    np.minimum(after[:-1], between, out=after[:-1])
    return _Cells(
        line=line,
        sets=packed.ravel() & (1 << bits) - 1,
        before=before,
        after=after,
        below=below,
        orders=np.arange(len(orders)).repeat(len(grid.rows)),
        classes=classes[grid.columns][None].repeat(len(orders), axis=0).ravel(),
    )


def _with_one_cell(
    cells: _Cells, sets: _Sets, shapes: _Shapes, code: Code, orders: int
) -> _Counted:
    """Each window also counts as -1 for its group's all-nil transition."""
    longest, classes = code.lengths[-1], len(code.classes)
    room = np.minimum(cells.before, longest - 1) * longest + np.minimum(cells.after, longest - 1)
    slots = ((cells.sets * classes + cells.classes) * orders + cells.orders) * longest**2 + room
    by_room = np.bincount(
        slots, np.ones(len(slots)), len(sets.sizes) * classes * orders * longest**2
    )
    by_set = (by_room.reshape(-1, longest**2) @ shapes.alone).reshape(len(sets.sizes), -1)
    by_role = _roles_by_set(sets, len(code.roles)) @ by_set

    groups = code.all_nil.reshape(classes, -1).take(shapes.length, axis=1)
    numbers = np.arange(len(code.roles))[:, None, None] * code.powers[shapes.nils] + groups
    present = (by_role.ravel() != 0).nonzero()[0]
    rows = present // len(shapes.nils)
    numbers = numbers.repeat(orders, axis=1).take(present)
    return numbers, rows - rows // orders * orders, by_role.take(present)


def _roles_by_set(sets: _Sets, roles: int) -> FloatArray:
    """Return a matrix with 1 where a set has a role, and -1 for nil."""
    count = len(sets.sizes)
    places = sets.members, np.arange(count).repeat(sets.sizes)
    if roles * count <= _LARGEST_MATRIX:
        matrix = np.zeros((roles, count))
    else:
        from scipy.sparse import lil_array

        matrix = lil_array((roles, count))
    matrix[places] = 1
    matrix[0] = -1
    return matrix


def _with_several_cells(
    cells: _Cells, sets: _Sets, shapes: _Shapes, code: Code
) -> tuple[_Counted, _Counted]:
    """Return the windows' transitions, and what they take from the all-nil ones."""
    longest = code.lengths[-1]
    close = (cells.after < np.minimum(cells.below, longest - 1)).nonzero()[0]
    # ahead[d] is the set that lies d rows under each close cell, and ahead[-1] is nil.
    following = np.minimum(close + np.arange(longest)[:, None], len(cells.line) - 1)
    distances = np.minimum(cells.line[following] - cells.line[close], longest)
    ahead = np.zeros((longest + 2, len(close)), dtype=np.int64)
    ahead[distances, np.arange(len(close))] = cells.sets[following]

    nils, rest = shapes.nils[:, None], shapes.rest[:, None]
    fits = (nils <= cells.before[close]) & (cells.after[close] < rest)
    shape, first = (fits & (rest <= cells.below[close])).nonzero()
    windows, first = ahead.take(shapes.steps.take(shape, axis=1) * len(close) + first), close[first]
    groups = (cells.classes[first] * len(code.lengths) + shapes.length[shape]) * code.group_size
    orders = cells.orders[first]

    # Number each window's transitions, and read that number as a choice of one role in each cell.
    sizes = sets.sizes[windows]
    products = sizes.prod(axis=0)
    window = np.arange(len(products)).repeat(products)
    choice = np.arange(len(window)) - (products.cumsum() - products)[window]
    numbers = groups[window]
    for step, (size, firsts) in enumerate(zip(sizes, sets.firsts[windows], strict=True)):
        member = choice
        if step < longest - 1:
            choice, member = np.divmod(choice, size[window])
        numbers += (sets.members * code.powers[step])[firsts[window] + member]
    return (numbers, orders[window], np.ones(len(window))), (groups, orders, -np.ones(len(groups)))


def _add_up(counted: list[_Counted], code: Code, orders: int) -> tuple[IntArray, FloatArray]:
    numbers, own_orders, weights = zip(*counted, strict=True)
    found, places = code.distinct(np.concatenate([code.all_nil, *numbers]))
    slots = np.concatenate(own_orders) * len(found) + places[code.groups :]
    counts = np.bincount(slots, np.concatenate(weights), orders * len(found))
    return found, counts.astype(np.float64, copy=False).reshape(orders, len(found))


def _one_above_another(parts: list[tuple[IntArray, FloatArray]]) -> tuple[IntArray, FloatArray]:
    if len(parts) == 1:
        return parts[0]
    found = np.unique(np.concatenate([own for own, _ in parts]))
    blocks = [np.zeros((len(counts), len(found))) for _, counts in parts]
    for block, (own, counts) in zip(blocks, parts, strict=True):
        block[:, found.searchsorted(own)] = counts
    return found, np.vstack(blocks)
