"""The one way into a table, whatever its format. Rows come one at a time."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TextIO

from coherence_eval import Log
from coherence_eval_plugins.formats.containers import (
    PARQUET,
    SHEET,
    TEXT,
    UnreadableError,
    opened,
    plain_suffix,
)
from coherence_eval_plugins.formats.tables.binary import parquet_rows, sheets
from coherence_eval_plugins.formats.tables.columns import NoSuchColumnError, Row
from coherence_eval_plugins.formats.tables.delimited import LONGEST_LINE, Cells, DelimitedRows
from coherence_eval_plugins.formats.tables.header import (
    LINES_ABOVE_A_HEADER,
    Header,
    find_header,
    likely_names,
)
from coherence_eval_plugins.formats.tables.json_rows import is_by_line, line_rows, whole_rows
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, not_decoded, shown_name

MAX_JSON_CHARACTERS = 250_000_000
SUFFIXES = (".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".tsv", ".xlsm", ".xlsx")

_DELIMITERS = ",;\t|"
_FENCE = re.compile(r"```\w*\s*")


def read_rows(
    path: Path, encoding: str, column: str, log: Log, *, needs_header: bool = True
) -> Iterator[Row]:
    """Yield the rows under the line that names `column`.

    Unless it `needs_header`, a table without that line has the columns "1", "2" and so on.
    """
    table = _Table(path, column, log, needs_header)
    with opened(path) as source:
        if source.kind == PARQUET:
            yield from parquet_rows(source.file)
        elif source.kind == SHEET:
            yield from table.in_sheets(source.file)
        elif source.kind != TEXT:
            raise UnreadableError(f"it is a {source.kind}, not a table; name no field to score it")
        elif plain_suffix(path) in (".parquet", ".xlsm", ".xlsx"):
            raise UnreadableError(f"it is damaged, or no {plain_suffix(path)} file at all")
        else:
            try:
                yield from table.in_text(source.as_text(encoding), encoding)
            except UnicodeError:
                raise UnreadableError(not_decoded(encoding)) from None


class _Table:
    def __init__(self, path: Path, column: str, log: Log, needs_header: bool) -> None:
        self._path, self._column, self._log, self._needs_header = path, column, log, needs_header

    def in_text(self, file: TextIO, encoding: str) -> Iterator[Row]:
        suffix = plain_suffix(self._path)
        first = [file.readline(LONGEST_LINE + 1).removeprefix(BYTE_ORDER_MARK)]
        if "\0" in first[0]:
            raise UnreadableError(not_decoded(encoding))
        if suffix not in (".jsonl", ".ndjson") and len(first[0]) > LONGEST_LINE:
            return self._whole([*first, file.read(MAX_JSON_CHARACTERS)])
        lines = _lines(first[0], file)
        if _FENCE.fullmatch(first[0]):
            lines = _unfenced(lines)
        first = list(islice(lines, LINES_ABOVE_A_HEADER + 1))
        filled = [line for line in first if line.strip()]
        if not filled and len(first) <= LINES_ABOVE_A_HEADER:
            return iter(())
        opening = "".join(filled[:2]).lstrip()
        looks_like_json = re.match(r'\{\s*["}]|\[\s*["{[]', opening)
        if "json" not in suffix and (suffix in (".csv", ".tsv") or not looks_like_json):
            return self._delimited(first, lines, suffix)
        if is_by_line(filled, suffix):
            return line_rows(chain(first, lines), self._column)
        return self._whole(chain(first, lines))

    def in_sheets(self, file: BinaryIO) -> Iterator[Row]:
        """Read the first sheet that has the column."""
        found, names, records_of = None, list[str](), sheets(file)
        for title, records in records_of.items():
            first = list(islice(records, LINES_ABOVE_A_HEADER + 1))
            lines = ["\t".join(" ".join(re.split(r'[\t\r\n"]', c)) for c in e.cells) for e in first]
            names = names or likely_names(lines, "\t")
            header = find_header(lines, "\t", self._column)
            if found is None and header:
                found = self._under(header, lines, chain(first[header.above + 1 :], records))
            elif found is None and not self._needs_header:
                found = _numbered(chain(first, records))
            elif any(map(str.strip, lines)):
                self._log.skip("sheet", "only the first with the column is read", title)
        if found is None:
            raise NoSuchColumnError(shown_name(self._path), self._column, names, "text_field")
        return found

    def _whole(self, parts: Iterable[str]) -> Iterator[Row]:
        content = StringIO()
        for part in parts:
            content.write(part)
            if content.tell() > MAX_JSON_CHARACTERS:
                raise UnreadableError(
                    f"it has more than {MAX_JSON_CHARACTERS:,} characters, the limit for JSON that "
                    "is not one object a line"
                )
        return whole_rows(content.getvalue(), self._column)

    def _delimited(self, first: list[str], rest: Iterator[str], suffix: str) -> Iterator[Row]:
        delimiters = "\t,;|" if suffix == ".tsv" else _DELIMITERS
        if header := find_header(first, delimiters, self._column):
            lines = map(_within_limit, chain(first[header.above + 1 :], rest))
            return self._under(header, first, DelimitedRows(lines, header))
        if self._needs_header:
            names = likely_names(first, delimiters)
            raise NoSuchColumnError(shown_name(self._path), self._column, names, "text_field")
        return _numbered(_headless(list(chain(first, rest))))

    def _under(self, header: Header, first: list[str], records: Iterable[Cells]) -> Iterator[Row]:
        names = header.names
        for number, above in enumerate(first[: header.above], 1):
            if above.strip(_DELIMITERS + '\r\n" '):
                self._log.skip("line", "above the header", f"{self._path.name}:{number}")
        if twice := [name for name in names if name.strip() and names.count(name) > 1]:
            clash = f"two columns are called {twice[0]!r}; rename one"
            raise UnreadableError(f"line {header.above + 1}: {clash}")
        has_a_delimiter = isinstance(records, DelimitedRows)
        for line, cells, problem, warning in records:
            if has_a_delimiter and _overflows(cells, header):
                mend = f"put a text with {header.delimiter!r} in quotes"
                problem = (
                    problem or f"the row has {len(cells)} cells under {len(names)} columns; {mend}"
                )
            # In a table of one column, "" is an empty text and not an empty row.
            if any(map(str.strip, cells)) or (
                cells == [""] and len(names) == 1 and has_a_delimiter
            ):
                padded = chain(cells, [""] * len(names))
                yield Row(f"line {line}", dict(zip(names, padded, strict=False)), problem, warning)


def _lines(first: str, file: TextIO) -> Iterator[str]:
    """Yield the lines. Of one past the limit, only enough is kept to see that it is."""
    line = first
    while line:
        rest = line
        while len(rest) > LONGEST_LINE and rest[-1] not in "\r\n":
            rest = file.readline(LONGEST_LINE + 1)
        yield line.removeprefix(BYTE_ORDER_MARK) or "\n"
        line = file.readline(LONGEST_LINE + 1)


def _unfenced(lines: Iterator[str]) -> Iterator[str]:
    """Blank the fence that a chat model puts around a table. Such a table is small."""
    inside = "".join(islice(lines, 1, None)).rstrip().removesuffix("```")
    return iter(StringIO("\n" + inside, newline=""))


def _within_limit(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise UnreadableError(f"a line has more than {LONGEST_LINE:,} characters, the limit")
    return line


def _overflows(cells: list[str], header: Header) -> bool:
    """Empty cells past the last column do no harm, unless a text's own comma pushed them there."""
    beyond = cells[len(header.names) :]
    is_prose = not header.is_padded and any(re.match(r" \S", cell) for cell in cells[1:])
    return bool(beyond) and (any(map(str.strip, beyond)) or is_prose)


def _headless(lines: list[str]) -> Iterable[Cells]:
    """Without a header to go by, the delimiter is what most lines have, or else white space."""
    filled = [line for line in lines if line.strip()]
    delimiter = max("\t;,", key=lambda each: sum(each in line for line in filled))
    if 2 * sum(delimiter in line for line in filled) <= len(filled):
        return [Cells(number, line.split(maxsplit=1)) for number, line in enumerate(lines, 1)]
    return DelimitedRows(lines, Header(-1, delimiter, ["1", "2"], is_padded=True))


def _numbered(records: Iterable[Cells]) -> Iterator[Row]:
    for line, cells, problem, warning in records:
        if any(map(str.strip, cells)):
            numbered = {str(number): cell for number, cell in enumerate(cells, 1)}
            yield Row(f"line {line}", numbered, problem, warning)
