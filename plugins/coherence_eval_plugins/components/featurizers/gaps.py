"""The `gaps` featurizer."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise, product
from typing import ClassVar

import numpy as np

from coherence_eval import Features, Featurizer, Grid, IntArray

_GAPS = {1: "1", 2: "2", 3: "3", 5: "4-5", 9: "6-9"}
_GAP_LIMITS, _GAP_NAMES = list(_GAPS), [*_GAPS.values(), "10+"]
_SPREADS = ("", "1 row", "2 rows", "3-4 rows", "3-4 rows", "5+ rows")

Roles = tuple[str, ...]


class Gaps(Featurizer):
    """With which role each entity enters, and after how many rows and in which role it returns.

    It sees over any distance, where a transition sees only its own window. Within a row it takes
    the square root of each count, so that one long sentence does not outweigh the others.
    """

    name = "gaps"
    defined_terms: ClassVar[Mapping[str, str]] = {
        "enters": "the entity has this role where it is first mentioned",
        "returns": "the entity is mentioned again, this many rows on",
    }

    def featurize(self, grid: Grid, orders: IntArray) -> Features:
        counts = [_count(grid, places) for places in np.argsort(orders, axis=1)]
        names = sorted(set().union(*counts))
        values = np.array([[own.get(name, 0) for name in names] for own in counts], float)
        return Features(tuple(names), values / max(1, grid.height))


def _count(grid: Grid, places: IntArray) -> dict[str, float]:
    rows = places[grid.rows]
    cells = np.lexsort((rows, grid.columns))
    roles = map(grid.role_sets.__getitem__, grid.contents[cells].tolist())
    filled = list(zip(rows[cells].tolist(), roles, strict=True))
    bounds = np.flatnonzero(np.diff(grid.columns, prepend=-1, append=-1)).tolist()
    found = Counter(
        each for start, end in pairwise(bounds) for each in _events(filled[start:end], grid.height)
    )
    totals: dict[str, float] = {}
    # Sorted, so that orders with the same counts have the very same sums, and tie.
    for count, name in sorted((count, name) for (_, name), count in found.items()):
        totals[name] = totals.get(name, 0) + count**0.5
    return totals


def _events(column: list[tuple[int, Roles]], height: int) -> Iterator[tuple[int, str]]:
    """Yield the row and the name of each feature of one entity."""
    spread = _SPREADS[min(len(column), len(_SPREADS) - 1)]
    (first, opening), (last, closing) = column[0], column[-1]
    if len(column) > 1:
        yield from ((first, f"{spread}: enters as {role}") for role in opening)
    if first == 0:
        yield from ((first, f"{spread}: {role} in the first row") for role in opening)
    if last == height - 1:
        group = "repeated" if len(column) > 1 else spread
        yield from ((last, f"{group}: {role} in the last row") for role in closing)
    for (earlier, before), (row, after) in pairwise(column):
        for name in _returning(spread, before, bisect_left(_GAP_LIMITS, row - earlier), after):
            yield row, name


@lru_cache(maxsize=16384)
def _returning(spread: str, before: Roles, gap: int, after: Roles) -> tuple[str, ...]:
    roughly = _GAP_NAMES[gap] if gap < 2 else "3+"
    both = (f"{a} returns as {b} after {roughly}" for a, b in product(before, after))
    return f"{spread}: returns after {_GAP_NAMES[gap]}", *both
