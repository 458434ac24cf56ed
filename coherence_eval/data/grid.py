"""The grid: sentences by entities, with a set of roles in each cell."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from coherence_eval.base.arrays import IntArray


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid:
    """A document's matrix, with `height` rows. A row is a sentence, unless a model sets `rows`.

    Only the filled cells are stored; every other cell is nil.

    Filled cell `i` lies in row `rows[i]` and entity `columns[i]`, and holds the roles
    `role_sets[contents[i]]`. Cells are sorted by column, then by row.

    `proper` says whether each entity has a proper mention, and `types` gives its type of named
    entity, or "". They are there for a component that needs `tags` and `named-entities`.
    With `tags`, a grid that is made from a text also has `words`: the different words that head
    each entity's mentions, sorted, and without pronouns unless it has nothing else.
    """

    height: int
    entities: tuple[str, ...]
    frequencies: IntArray
    rows: IntArray
    columns: IntArray
    contents: IntArray
    role_sets: tuple[tuple[str, ...], ...]
    proper: tuple[bool, ...] | None = None
    types: tuple[str, ...] | None = None
    words: tuple[tuple[str, ...], ...] | None = None

    @classmethod
    def from_columns(
        cls,
        height: int,
        entities: Sequence[str],
        frequencies: Sequence[int],
        columns: Sequence[Mapping[int, frozenset[str]]],
    ) -> Self:
        """Build a grid from each entity's name, its frequency, and its roles by sentence."""
        filled = [
            (column, row, roles)
            for column, cells in enumerate(columns)
            for row, roles in cells.items()
            if roles
        ]
        role_sets = sorted({cell[2] for cell in filled}, key=sorted)
        numbers = {roles: number for number, roles in enumerate(role_sets)}
        column_of = np.array([cell[0] for cell in filled], dtype=np.int64)
        row_of = np.array([cell[1] for cell in filled], dtype=np.int64)
        contents = np.array([numbers[cell[2]] for cell in filled], dtype=np.int64)
        ranking = np.argsort(column_of * height + row_of)
        return cls(
            height=height,
            entities=tuple(entities),
            frequencies=np.array(frequencies, dtype=np.int64),
            rows=row_of[ranking],
            columns=column_of[ranking],
            contents=contents[ranking],
            role_sets=tuple(tuple(sorted(roles)) for roles in role_sets),
        )

    def column(self, index: int) -> list[Collection[str]]:
        """Return one entity's roles in each sentence. Nil is the empty tuple."""
        cells: list[Collection[str]] = [()] * self.height
        for cell in range(*np.searchsorted(self.columns, [index, index + 1])):
            cells[self.rows[cell]] = self.role_sets[self.contents[cell]]
        return cells

    def keep(self, wanted: NDArray[np.bool_]) -> Self:
        """Return the grid of the entities for which `wanted` is true."""
        cells = wanted[self.columns]
        return replace(
            self,
            entities=tuple(compress(self.entities, wanted)),
            frequencies=self.frequencies[wanted],
            rows=self.rows[cells],
            columns=(wanted.cumsum() - 1)[self.columns[cells]],
            contents=self.contents[cells],
            proper=self.proper and tuple(compress(self.proper, wanted)),
            types=self.types and tuple(compress(self.types, wanted)),
            words=self.words and tuple(compress(self.words, wanted)),
        )

    def select(self, rows: Sequence[int]) -> Self:
        """Return the grid of these rows, in this order. Frequencies then count filled cells."""
        places = np.full(self.height, -1)
        places[list(rows)] = np.arange(len(rows))
        cells = np.flatnonzero(places[self.rows] >= 0)
        cells = cells[np.lexsort((places[self.rows[cells]], self.columns[cells]))]
        frequencies = np.bincount(self.columns[cells], minlength=len(self.entities))
        return replace(
            self,
            height=len(rows),
            frequencies=frequencies,
            rows=places[self.rows[cells]],
            columns=self.columns[cells],
            contents=self.contents[cells],
        ).keep(frequencies > 0)
