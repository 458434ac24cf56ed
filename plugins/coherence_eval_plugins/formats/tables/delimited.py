"""The records of CSV and TSV files. Some programs quote their cells, and some never do."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coherence_eval_plugins.formats.containers import UnreadableError
from coherence_eval_plugins.formats.tables.header import Header

LONGEST_LINE = 16_000_000  # JSON may spell each of a text's characters with six.


class Cells(NamedTuple):
    line: int
    cells: list[str]
    problem: str | None = None
    warning: str | None = None


class DelimitedRows:
    """Reads the lines under a header."""

    def __init__(self, lines: Iterable[str], header: Header) -> None:
        self._lines, self._line, self._delimiter = iter(lines), header.above + 1, header.delimiter
        self._width, self._is_padded = len(header.names), header.is_padded
        self._ahead: deque[str] = deque()
        self._quotes_are_text = False
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))

    def __iter__(self) -> Iterator[Cells]:
        while line := self._next():
            self._line += 1
            yield self._quoted(line) if '"' in line else Cells(self._line, self._as_it_is(line))

    def _next(self) -> str:
        return self._ahead.popleft() if self._ahead else next(self._lines, "")

    def _as_it_is(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        return line.split(self._delimiter) if line else []

    def _quoted(self, line: str) -> Cells:
        start, plain, taken = self._line, self._as_it_is(line), [line]
        fits = len(plain) == self._width
        if self._quotes_are_text and fits:
            return Cells(start, plain)
        cells = self._parsed(taken, escape="\\" if _escapes_quotes(line) else None)
        later = [each for each in taken[1:] if each.strip()]
        lines = f"lines {start} to {start + len(taken) - 1}"
        are_rows = bool(later) and self._width > 1 and all(map(self._is_a_row, later))
        has_tabs = self._delimiter == "\t"
        # Prose has commas but hardly tabs, so with tabs what looks like a row is one.
        if cells is not None and not (are_rows and fits and has_tabs):
            self._line += len(taken) - 1
            doubt = f"{lines} are read as one row, but look like several; check the quotes there"
            return Cells(start, cells, warning=doubt if are_rows and fits else None)
        if later and not (self._width > 1 and self._is_a_row(later[0])):
            raise UnreadableError(
                f"line {start}: a quote is not closed, or not doubled, in {lines}"
            )
        self._ahead.extendleft(reversed(taken[1:]))
        if not fits:
            return Cells(start, plain, "a quote is not closed, or not doubled")
        self._quotes_are_text = has_tabs
        doubt = f"{lines} are read as rows of their own, though quotes could make them one"
        return Cells(start, plain, warning=None if cells is None else doubt)

    def _parsed(self, taken: list[str], escape: str | None) -> list[str] | None:
        """Return the cells if the quoting is sound. `taken` grows by the lines that it needed."""

        def lines() -> Iterator[str]:
            yield taken[0]
            while line := self._next():
                taken.append(line)
                yield line

        reader = csv.reader(
            lines(),
            delimiter=self._delimiter,
            escapechar=escape,
            skipinitialspace=self._is_padded,
            strict=True,
        )
        try:
            return next(reader)
        except csv.Error:
            return None

    def _is_a_row(self, line: str) -> bool:
        # A comma of prose has a space after it, or stands in a number.
        unlike_prose = "" if self._delimiter == "\t" else r'(?! |" |$|\d{3}\b)'
        pattern = re.escape(self._delimiter) + unlike_prose
        return len(re.findall(pattern, line.rstrip("\r\n"))) == self._width - 1


def _escapes_quotes(line: str) -> bool:
    return bool(re.search(r'\\"[^",;\t\r\n]', line))
