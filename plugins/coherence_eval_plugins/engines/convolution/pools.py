"""Counting the different stretches of a column that the network's pools see.

A pool's value depends only on the `window + pool - 1` cells under it, and a score is a sum over
pools. Most stretches are blank or repeat, so the network runs once on each different one.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, vstack

from coherence_eval import IntArray
from coherence_eval_plugins.engines.convolution.columns import Columns

NIL, PADDING, FIRST_BAG = 0, 1, 2

_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Pools:
    """Each row of `stretches` holds cells by number. Order k has stretch t `counts[k, t]` times."""

    stretches: NDArray[np.int32]
    counts: csr_array


def in_parts(item: Columns) -> Iterator[Columns]:
    """Yield a few orders at a time, so that memory does not grow with their number."""
    step = max(1, _CELLS_AT_ONCE // (len(item.columns) + item.orders.shape[1] or 1))
    for start in range(0, len(item.orders), step):
        yield item.only(slice(start, start + step))


def count_pools(item: Columns, numbers: IntArray) -> Pools:
    """Count the stretches of each order. `numbers` gives each of the item's bags its number."""
    window, pool = item.architecture.window, item.architecture.pool
    orders, height = item.orders.shape
    length, per_column = window + pool - 1, -(-(height + window - 1) // pool)
    seen_rows = np.arange(per_column)[:, None] * pool + np.arange(length) - window + 1
    blanks = np.where((seen_rows < 0) | (seen_rows >= height), PADDING, NIL).astype(np.int32)

    # A cell lies under the pool of its own place, and under any later one that reaches back.
    places = item.places()
    slots = (np.arange(orders)[:, None] * item.width + item.columns) * per_column + places // pool
    offsets = places % pool + window - 1
    packed = (slots * length + offsets) * len(numbers) + item.contents
    reaching = [
        packed[offsets >= later * pool] + later * (length - pool) * len(numbers)
        for later in range(-(-length // pool))
    ]
    rest, contents = np.divmod(np.sort(np.concatenate(reaching)), max(1, len(numbers)))
    slots, offsets = np.divmod(rest, length)
    cells = numbers[contents]

    opens = np.diff(slots, prepend=-1) != 0
    starts = np.flatnonzero(opens)
    order_of, pool_of = (
        slots[starts] // (max(1, item.width) * per_column),
        slots[starts] % per_column,
    )
    keys = np.add.reduceat(cells * _mixers(length)[offsets], starts) + _keys(blanks)[pool_of]
    distinct, stretch_of = np.unique(keys, return_inverse=True)
    stretches = np.empty((len(distinct), length), dtype=np.int32)
    example = np.empty(len(distinct), dtype=np.int64)
    example[stretch_of] = pool_of
    stretches[:] = blanks[example]
    stretches[stretch_of[opens.cumsum() - 1], offsets] = cells

    filled = np.bincount(order_of * per_column + pool_of, minlength=orders * per_column)
    blank_order, blank_pool = np.divmod(np.arange(orders * per_column), per_column)
    different_blanks, blank_of = distinct_rows(blanks)
    counts = coo_array(
        (
            np.concatenate([np.ones(len(starts)), item.width - filled], dtype=np.float32),
            (
                np.concatenate([order_of, blank_order]),
                np.concatenate([stretch_of, len(distinct) + blank_of[blank_pool]]),
            ),
        ),
        shape=(orders, len(distinct) + len(different_blanks)),
    ).tocsr()
    return Pools(np.concatenate([stretches, different_blanks]), counts)


def count_joined_pools(item: Columns, numbers: IntArray) -> Pools:
    """Count as `count_pools` does, over the columns joined end to end with padding between them.

    Each stretch is followed by its position, and those past the last position are cut off.
    """
    window, pool = item.architecture.window, item.architecture.pool
    orders, height = item.orders.shape
    stride = height + window - 1
    pools = min(max(1, -(-item.width * stride // pool)), item.architecture.positions)
    places = np.arange(pools * pool + window - 1) - (window - 1)
    inside = (places >= 0) & (places < item.width * stride) & (places % stride < height)
    joined = np.tile(np.where(inside, NIL, PADDING).astype(np.int32), (orders, 1))
    rows = item.places()
    filled = _turns(item, rows)[:, item.columns] * stride + rows + window - 1
    order_of, cell_of = np.nonzero(filled < len(places))
    joined[order_of, filled[order_of, cell_of]] = numbers[item.contents[cell_of]]
    seen = sliding_window_view(joined, window + pool - 1, axis=1)[:, ::pool]
    positions = np.tile(np.arange(pools, dtype=np.int32)[:, None], (orders, 1, 1))
    stretches, which = distinct_rows(np.concatenate([seen, positions], axis=2))
    counts = (np.ones(which.size, dtype=np.float32), which.ravel(), np.arange(orders + 1) * pools)
    return Pools(stretches, csr_array(counts, shape=(orders, len(stretches))))


def _turns(item: Columns, rows: IntArray) -> IntArray:
    """Return each column's turn in each order: the fullest first, then by where it starts.

    Only what the columns hold in that order decides, since entities' names or their stored
    sequence would give the original order away.
    """
    orders, height = item.orders.shape
    cells = (np.arange(orders)[:, None], item.columns)
    starts = np.full((orders, item.width), height)
    np.minimum.at(starts, cells, rows)
    bags = np.array([crc32(ascii(bag).encode()) for bag in item.bags], dtype=np.int64)
    hashes = np.zeros_like(starts)
    np.add.at(hashes, cells, bags[item.contents] * _mixers(height)[rows])
    sizes = np.broadcast_to(np.bincount(item.columns, minlength=item.width), starts.shape)
    return np.lexsort((hashes, starts, -sizes)).argsort(axis=1)


def merge(parts: Sequence[Pools]) -> Pools:
    """Stack the parts' orders, over one list of different stretches."""
    stretches, places = distinct_rows(np.concatenate([part.stretches for part in parts]))
    firsts = np.cumsum([0, *(len(part.stretches) for part in parts)])
    counts = [
        csr_array(
            (part.counts.data, places[first + part.counts.indices], part.counts.indptr),
            shape=(part.counts.shape[0], len(stretches)),
        )
        for part, first in zip(parts, firsts, strict=False)
    ]
    return Pools(stretches, vstack(counts, format="csr"))


def distinct_rows(rows: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the different rows along the last axis, and each row's place among them."""
    keys = _keys(rows)
    _, first, places = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    return rows[np.unravel_index(first, keys.shape)], places.astype(np.int32).reshape(keys.shape)


def _keys(rows: NDArray[Any]) -> IntArray:
    """Hash rows to 64 bits. It is linear, so it can be summed from the filled cells alone."""
    keys = np.zeros(rows.shape[:-1], dtype=np.int64)
    for offset, mixer in enumerate(_mixers(rows.shape[-1])):
        keys += rows[..., offset].astype(np.int64) * mixer
    return keys


def _mixers(length: int) -> IntArray:
    return np.frombuffer(hashlib.shake_256(b"pools").digest(8 * length), dtype="<i8")
