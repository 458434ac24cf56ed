"""A grid as the network reads it: columns of cells, each cell a bag of tokens."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from math import prod
from typing import Self

import numpy as np

from coherence_eval import Grid, IntArray

MOST_COMBINATIONS = 1000
_HIGHEST_COUNT = 4

Tokens = tuple[str, ...]
Cell = tuple[Tokens, ...]
"""The tokens of each of a cell's roles."""


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """With `positions`, that many pools have output weights of their own; with 0, all share.

    A filled cell also holds the first `vector_size` numbers of its entity's word vector.
    """

    embedding: int
    filters: int
    window: int
    pool: int
    dropout: float
    device: str
    positions: int = 0
    vector_size: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Columns:
    """Cell `i` lies in column `columns[i]`, holds `bags[contents[i]]`, and copies `origins[i]`.

    An origin is a filled cell of the grid, in sentence `rows[origin]`. Origins of one `kind`
    have the same column and the same roles, and stand next to each other. `words[b]` are
    those of the entity that has `bags[b]`, if the network reads them.
    """

    architecture: Architecture
    orders: IntArray
    width: int
    rows: IntArray
    kinds: IntArray
    origins: IntArray
    columns: IntArray
    contents: IntArray
    bags: tuple[Tokens, ...]
    words: tuple[Tokens, ...]

    def only(self, orders: slice) -> Self:
        return replace(self, orders=self.orders[orders])

    def places(self) -> IntArray:
        """Return where each cell stands in each order."""
        # Cells of a kind take their places from top to bottom. Otherwise a sample of the product
        # would tell them apart by their stored order.
        floors = self.kinds * self.orders.shape[1]
        places: IntArray = np.sort(self.orders.argsort(axis=1)[:, self.rows] + floors) - floors
        return places[:, self.origins]


def tokenize(
    grid: Grid, traits: Sequence[Tokens], role_counts: bool
) -> list[list[tuple[Cell, int]]]:
    """Return each column's filled cells with their rows, sorted by what they hold.

    A role with suffixes keeps its plain token too, which stands in if the rest was never seen.
    """
    columns: list[list[tuple[Cell, int]]] = [[] for _ in grid.entities]
    filled = zip(grid.columns.tolist(), grid.rows.tolist(), grid.contents.tolist(), strict=True)
    for column, group in groupby(filled, lambda cell: cell[0]):
        own = [(grid.role_sets[content], row) for _, row, content in group]
        tokens = {}
        for role, count in Counter(role for roles, _ in own for role in roles).items():
            counted = [f"x{min(count, _HIGHEST_COUNT)}"] * (role_counts and count > 1)
            tokens[role] = (role, *(f"{role} {each}" for each in [*counted, *traits[column]]))
        columns[column] = sorted((tuple(map(tokens.__getitem__, roles)), row) for roles, row in own)
    return columns


def lay_out(
    columns: Sequence[Sequence[tuple[Cell, int]]],
    words: Sequence[Tokens],
    orders: IntArray,
    architecture: Architecture,
    *,
    multiply: bool,
) -> Columns:
    """Lay the columns out. To `multiply` is to give each choice of one role a cell a column."""
    bags: dict[tuple[Tokens, Tokens], int] = {}
    rows: list[int] = []
    kinds: list[int] = []
    origins: list[int] = []
    numbers: list[int] = []
    contents: list[int] = []
    width = 0
    for column, own_words in zip(columns, words, strict=True):
        cells = [cell for cell, _ in column]
        first = len(rows)
        rows += [row for _, row in column]
        for index, cell in enumerate(cells):
            kinds.append(kinds[-1] if index and cell == cells[index - 1] else first + index)
        choices = [
            [
                bags.setdefault((bag, own_words), len(bags))
                for bag in (cell if multiply else [sum(cell, ())])
            ]
            for cell in cells
        ]
        for chosen in _combinations(choices, repr(cells)):
            origins += range(first, len(rows))
            numbers += [width] * len(chosen)
            contents += chosen
            width += 1
    return Columns(
        architecture=architecture,
        orders=orders,
        width=width,
        rows=np.array(rows, dtype=np.int64),
        kinds=np.array(kinds, dtype=np.int64),
        origins=np.array(origins, dtype=np.int64),
        columns=np.array(numbers, dtype=np.int64),
        contents=np.array(contents, dtype=np.int64),
        bags=tuple(bag for bag, _ in bags),
        words=tuple(own for _, own in bags),
    )


def _combinations(choices: Sequence[Sequence[int]], seed: str) -> list[tuple[int, ...]]:
    """Return the Cartesian product, or a sample without repeats that depends on `seed` alone."""
    if prod(map(len, choices)) <= MOST_COMBINATIONS:
        return list(product(*choices))
    sizes = np.array([len(own) for own in choices])
    members = np.concatenate(choices)
    found: dict[tuple[int, ...], None] = {}
    stream = hashlib.shake_256(seed.encode(errors="surrogatepass"))
    while len(found) < MOST_COMBINATIONS:
        stream.update(b"more")
        draws = np.frombuffer(stream.digest(4 * MOST_COMBINATIONS * len(sizes)), dtype="<u4")
        chosen = members[draws.reshape(-1, len(sizes)) % sizes + sizes.cumsum() - sizes]
        found |= dict.fromkeys(map(tuple, chosen.tolist()))
    return list(found)[:MOST_COMBINATIONS]
