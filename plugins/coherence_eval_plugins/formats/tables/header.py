"""Finding a table's header. The wanted column's name tells the line and the delimiter."""

import csv
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from coherence_eval_plugins.formats.tables.columns import find_column

LINES_ABOVE_A_HEADER = 10


class Header(NamedTuple):
    """A line read as a header, with so many lines `above` it."""

    above: int
    delimiter: str
    names: list[str]
    is_padded: bool = False

    @property
    def filled(self) -> int:
        return sum(bool(name.strip()) for name in self.names)


def find_header(lines: Sequence[str], delimiters: str, column: str) -> Header | None:
    """Return the first line that names the column and is no title."""
    naming = [each for each in _readings(lines, delimiters) if find_column(each.names, column)]
    if not naming:
        return None
    return next((each for each in naming if _is_title(naming[0], each, lines, column)), naming[0])


def likely_names(lines: Sequence[str], delimiters: str) -> list[str]:
    """Return the first line's cells or, if it is one cell above a wider table, the next line's."""
    filled = (each for each in _readings(lines, delimiters) if each.filled)
    by_line = groupby(filled, lambda each: each.above)
    widest = [max(own, key=lambda each: each.filled) for _, own in by_line]
    is_title = len(widest) > 2 and widest[0].filled == 1 < widest[1].filled <= widest[2].filled
    return widest[is_title].names if widest else []


def _readings(lines: Sequence[str], delimiters: str) -> list[Header]:
    return [
        Header(number, delimiter, _split(line, delimiter), f"{delimiter} " in line)
        for number, line in enumerate(lines)
        for delimiter in delimiters
    ]


def _split(line: str, delimiter: str) -> list[str]:
    line = line[:100_000].rstrip("\r\n")
    is_padded = f'{delimiter} "' in line
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=is_padded), [])


def _is_title(upper: Header, lower: Header, lines: Sequence[str], column: str) -> bool:
    """Both name the column. Say whether the lower is the header, and no row of the upper."""
    if lower.above == upper.above or lower.filled < 2:
        return False
    if find_column(lower.names, column)[0].startswith(" "):  # Prose, as in "images, text, sound".
        return False
    as_a_row = _split(lines[lower.above], upper.delimiter)
    if len(as_a_row) == 1:
        return True
    under = dict(zip(upper.names, as_a_row, strict=False)).get(find_column(upper.names, column)[0])
    is_a_text = len(as_a_row) == len(upper.names) and find_column([under or ""], column)
    return upper.filled == 1 and lower.delimiter == upper.delimiter and not is_a_text
