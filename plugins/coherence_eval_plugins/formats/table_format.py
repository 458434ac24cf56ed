"""The rows of JSON Lines and CSV files, read one at a time."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from coherence_eval import CorpusError, Log
from coherence_eval_plugins.formats.prose import MAX_CHARACTERS
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, fault, shown_name

_LONGEST_LINE = 8 * MAX_CHARACTERS  # JSON may spell a character with six.
_LINES_ABOVE_A_HEADER = 10
_DELIMITERS = ",;\t"


class Row(NamedTuple):
    line: int
    cells: dict[str, Any]


class _Reading(NamedTuple):
    """A line as a header, with so many lines `above` it."""

    above: int
    delimiter: str
    names: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(name.strip()) for name in self.names)


def read_rows(file: TextIO, path: Path, column: str, log: Log) -> Iterator[Row]:
    """Yield the rows. A CSV file's header is the first line, but a title, to name `column`."""
    lines = _lines(file, path)
    first = list(islice(lines, _LINES_ABOVE_A_HEADER + 1))
    opening = "".join(first).lstrip()
    suffix = path.suffix.lower()
    if "json" in suffix or (opening.startswith("{") and suffix not in (".csv", ".tsv")):
        yield from _json_rows(chain(first, lines), path)
    elif opening:
        above, delimiter, _ = _find_header(first, path, column)
        for number in (number for number in range(above) if first[number].strip(",;\t\n ")):
            log.skip("line", "above the header", f"{path.name}:{number + 1}")
        yield from _csv_rows(chain(first[above:], lines), path, above, delimiter)


def find_column(names: Iterable[str], wanted: str) -> list[str]:
    """Return the name that is `wanted` or, without it, those that differ from it in case alone."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return [name for name in alike if name == wanted] or alike


def no_such_column(place: str, wanted: str, names: Iterable[str], option: str) -> CorpusError:
    found = ", ".join(repr(name[:40]) for name in islice(names, 50))
    return CorpusError(
        f"{place} has no column {wanted!r}; its columns are {found}; choose one as `{option}`"
    )


def _lines(file: TextIO, path: Path) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE + 1), ""), 1):
        if len(line) > _LONGEST_LINE:
            raise fault(path, number, f"a text may have at most {MAX_CHARACTERS:,} characters")
        if "\0" in line:
            raise fault(path, number, "null characters; set the `encoding` option, as to utf-16-le")
        yield line.removeprefix(BYTE_ORDER_MARK)


def _json_rows(lines: Iterable[str], path: Path) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            cells = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large or too deep")
            raise fault(path, number, f"not JSON ({problem}); give one object a line") from None
        if not isinstance(cells, dict):
            raise fault(path, number, 'expected one object a line, such as {"text": "..."}')
        yield Row(number, cells)


def _find_header(lines: list[str], path: Path, column: str) -> _Reading:
    delimiters = _DELIMITERS[::-1] if path.suffix.lower() == ".tsv" else _DELIMITERS
    readings = [
        _Reading(number, delimiter, _split(line, delimiter))
        for number, line in enumerate(lines)
        for delimiter in delimiters
    ]
    if not (naming := [each for each in readings if find_column(each.names, column)]):
        raise no_such_column(shown_name(path), column, _likely_names(readings), "text_field")
    first = naming[0]
    return next((each for each in naming if _is_title(first, each, lines, column)), first)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter), [])


def _is_title(upper: _Reading, lower: _Reading, lines: list[str], column: str) -> bool:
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


def _likely_names(readings: list[_Reading]) -> list[str]:
    """Return the first line's cells or, if it is one cell above a wider table, the next line's."""
    by_line = groupby((each for each in readings if each.filled), lambda each: each.above)
    first, *rest = [max(own, key=lambda each: each.filled) for _, own in by_line] or readings
    is_title = first.filled == 1 and len(rest) > 1 and 1 < rest[0].filled <= rest[1].filled
    return (rest[0] if is_title else first).names


def _csv_rows(lines: Iterable[str], path: Path, above: int, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS + 1))
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    start = above + 1
    try:
        header = next(reader)
        if twice := [name for name in header if name.strip() and header.count(name) > 1]:
            raise fault(path, start, f"two columns are called {twice[0]!r}; rename one")
        start = above + reader.line_num + 1
        for cells in reader:
            if _overflows(cells, header):
                problem = f"{len(cells)} cells under {len(header)} columns"
                raise fault(path, start, f"{problem}; put a text with {delimiter!r} in quotes")
            # In a table of one column, "" is an empty text and not an empty row.
            if any(map(str.strip, cells)) or (cells == [""] and len(header) == 1):
                yield Row(start, dict(zip(header, chain(cells, [""] * len(header)), strict=False)))
            start = above + reader.line_num + 1
    except csv.Error as error:
        problem = f"a quote is not closed or not doubled ({error})"
        if "field limit" in str(error):
            problem = f"a cell is past the limit of {MAX_CHARACTERS:,} characters, or not closed"
        raise fault(path, start, problem) from None


def _overflows(cells: list[str], header: list[str]) -> bool:
    """Empty cells past the last column do no harm, unless a text's own comma pushed them there."""
    beyond = cells[len(header) :]
    return bool(beyond) and (
        any(map(str.strip, beyond)) or (_has_spaced_cell(cells) and not _has_spaced_cell(header))
    )


def _has_spaced_cell(cells: list[str]) -> bool:
    return any(re.match(r" \S", cell) for cell in cells[1:])
