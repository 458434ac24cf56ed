"""Parsing entity-grid text files: a row for each entity, with its role in each sentence."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coherence_eval import CorpusError, Grid, check_sentence_count
from coherence_eval_plugins.formats.text_files import fault, read_lines

_ROLES, _NIL = "OSX", "-"
_CELLS = frozenset(_ROLES + _NIL)
_NO_CELLS = str.maketrans("", "", _ROLES + _NIL)
_PROPER, _TYPE = 3, 4  # Fields of a .Feats line. Inferred from the data, which documents none.

Traits = Mapping[str, tuple[bool, str]]


@dataclass(frozen=True)
class Matrix:
    """Each entity's name and its cells as one string. Sorted, so a file's order of rows is lost."""

    rows: tuple[tuple[str, str], ...]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.rows]

    @property
    def height(self) -> int:
        return len(self.rows[0][1])

    def sentences(self) -> list[str]:
        """Return each sentence's cells as one string."""
        cells = "".join([own for _, own in self.rows])
        return [cells[start :: self.height] for start in range(self.height)]

    def order_of(self, other: "Matrix") -> tuple[int, ...] | None:
        """Return the order of these sentences that gives `other`, if one does."""
        if other.height != self.height or other.names != self.names:
            return None
        places = defaultdict(list)
        for place, cells in enumerate(self.sentences()):
            places[cells].append(place)
        order = tuple(places[cells].pop(0) for cells in other.sentences() if places[cells])
        return order if len(order) == self.height else None

    def grid(self, traits: Traits | None) -> Grid:
        cells = "".join([own for _, own in self.rows]).encode()
        table = np.frombuffer(cells, dtype=np.uint8).reshape(len(self.rows), -1)
        columns, rows = np.nonzero(table != ord(_NIL))
        found, contents = np.unique(table[columns, rows], return_inverse=True)
        own = [traits[name] for name in self.names] if traits else None
        frequencies = np.bincount(columns, minlength=len(self.rows))
        return Grid(
            height=self.height,
            entities=tuple(self.names),
            frequencies=frequencies,
            rows=rows,
            columns=columns,
            contents=contents,
            role_sets=tuple((chr(role),) for role in found.tolist()),
            proper=tuple(proper for proper, _ in own) if own else None,
            types=tuple(kind for _, kind in own) if own else None,
        ).keep(frequencies > 0)


def parse_matrix(path: Path, encoding: str) -> Matrix | None:
    """Return None for a file without rows."""
    rows: list[tuple[str, str]] = []
    height = first = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = line.split()
        if not fields:
            continue
        cells = "".join(fields[1:])
        if len(cells) != len(fields) - 1 or cells.translate(_NO_CELLS):
            cells = _checked(fields[1:], path, number)
        if not first:
            height, first = len(cells), number
            check_sentence_count(height, str(path))
        if not cells:
            raise fault(path, number, f"the entity {fields[0][:40]!r} has no cells")
        if len(cells) != height:
            problem = f"this row has {len(cells)} cells, and line {first} has {height}"
            raise fault(path, number, f"{problem}; every row needs one for each sentence")
        rows.append((fields[0], cells))
    return Matrix(tuple(sorted(rows))) if rows else None


def _checked(cells: list[str], path: Path, line: int) -> str:
    for cell in cells:
        if cell.upper() not in _CELLS:
            problem = f"the cell {cell[:40]!r} is not S, O, X or -"
            raise fault(path, line, f"{problem}; a row is a one-word name and then its cells")
    return "".join(cells).upper()


def parse_traits(path: Path, encoding: str) -> Traits:
    """Read a .Feats file: whether each entity is proper, and its type of named entity."""
    traits = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        if fields := line.split():
            if len(fields) <= _TYPE or not all(map(str.isdecimal, fields[1:])):
                raise fault(path, number, f"expected a name and {_TYPE} or more whole numbers")
            traits[fields[0]] = (int(fields[_PROPER]) > 0, fields[_TYPE].lstrip("0"))
    return traits


def require_traits(matrix: Matrix, traits: Traits, path: Path, feats: Path) -> None:
    for name in (name for name in matrix.names if name not in traits):
        raise CorpusError(f"{feats} has no line for the entity {name!r} of {path.name}")
