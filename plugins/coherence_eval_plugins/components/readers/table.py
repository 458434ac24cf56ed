"""The `table` reader."""

import html
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import Field

from coherence_eval import CorpusError, Log, PathOrStdin, Reading, TextsReader
from coherence_eval_plugins.formats.containers import UnreadableError, plain_suffix
from coherence_eval_plugins.formats.files import name_of, split_in_name, visible_files
from coherence_eval_plugins.formats.prose import ProseReader, unread
from coherence_eval_plugins.formats.tables.columns import (
    MISSING,
    NoSuchColumnError,
    Row,
    find_column,
    paths_in,
    value_at,
)
from coherence_eval_plugins.formats.tables.rows import SUFFIXES, read_rows
from coherence_eval_plugins.formats.text_files import shown_name

_USUAL_COLUMN = "text"
# A column that none of so many rows has is taken for a slip in its name.
_ROWS_TO_FIND_A_COLUMN = 1000


class TableReader(ProseReader, TextsReader):
    """A text in each row of a table: CSV, TSV, JSON, JSON Lines, xlsx or Parquet, also compressed.

    A table without the column of texts may have a better and a worse text in each row. In a
    folder of tables, a name that ends in train, dev or test gives its rows' split.
    """

    name = "table"
    reads_tables = True
    is_fallback = True

    path: PathOrStdin = Field(description="A file, a folder of them, or '-' for standard input.")
    text_field: str = Field(
        default=_USUAL_COLUMN,
        description="The column of the texts, or a path into it, such as 'messages.-1.content'.",
    )
    id_field: str | None = Field(
        default=None, description="The column of their ids. Default: a row's number, from 1."
    )
    one_text_per: tuple[str, ...] = Field(
        default=(),
        description="Where each rating has its own row, the columns that tell the texts apart.",
    )
    html_escaped: bool = Field(default=False, description="Whether the texts spell < as &lt;.")
    better_field: str = Field(default="better", description="In rows of pairs, the better text.")
    worse_field: str = Field(default="worse", description="In rows of pairs, the worse text.")

    @classmethod
    def claims(cls, file: Path) -> bool:
        return plain_suffix(file) in SUFFIXES

    def readings(self, log: Log, keep: Sequence[str] = ()) -> Iterator[Reading]:
        if not self.path.is_dir():
            yield from self._file(self.path, "", log, keep)
            return
        files = visible_files(self.path)
        if not any(map(self.claims, files)):
            raise CorpusError(f"{self.path} has no file that ends in {', '.join(SUFFIXES)}")
        for file in files:
            inner = file.relative_to(self.path)
            if not self.claims(file):
                log.skip("file", "its name is not a table's", name_of(inner))
                continue
            stem = inner.name[: inner.name.lower().rindex(plain_suffix(file))]
            split = split_in_name(stem, *reversed(inner.parent.parts))
            for each in self._file(file, f"{name_of(inner)}:", log, keep):
                yield each._replace(document=replace(each.document, split=split))

    def rows(self, log: Log) -> Iterator[tuple[str, Mapping[str, Any]]]:
        try:
            for row in read_rows(
                self.path, self.encoding, self.text_field, log, needs_header=False
            ):
                if row.warning:
                    log.warn(f"{self.path}: {row.warning}")
                "".join(map(str, row.cells.values())).encode()
                if row.problem:
                    raise CorpusError(f"{self.path}, {row.place}: {row.problem}")
                yield row.place, row.cells
        except UnreadableError as error:
            raise CorpusError(f"{self.path}: {error}") from None
        except UnicodeError:
            raise CorpusError(f"{self.path} is not UTF-8; save it as CSV in UTF-8") from None

    def _file(self, path: Path, prefix: str, log: Log, keep: Sequence[str]) -> Iterator[Reading]:
        try:
            sides, rows = self._open(path, log, keep)
            for number, row in enumerate(self._merged(rows) if self.one_text_per else rows, 1):
                if row.warning:
                    log.warn(f"{shown_name(path)}: {row.warning}")
                for reading in self._row(row, f"{prefix}{number}", sides, log):
                    kept = {name: _plain(value_at(row.cells, name)) for name in keep}
                    yield reading._replace(file=path, place=row.place, kept=kept)
        except UnreadableError as error:
            failed = unread(prefix[:-1] or name_of(Path(path.name)), str(error))
            yield failed._replace(file=path, kept=dict.fromkeys(keep))

    def _open(
        self, path: Path, log: Log, keep: Sequence[str]
    ) -> tuple[dict[str, str], Iterator[Row]]:
        """Return the column of each side of a pair, or that of the texts under "", and the rows."""
        others = dict.fromkeys(keep, "keep") | dict.fromkeys(self.one_text_per, "one_text_per")
        others |= {self.id_field: "id_field"} if self.id_field else {}
        try:
            wanted = others | {self.text_field: "text_field"}
            return {"": self.text_field}, self._rows_with(self.text_field, wanted, path, log)
        except NoSuchColumnError as error:
            if self.text_field != _USUAL_COLUMN or not path.is_file():
                raise
            sides = {"better": self.better_field, "worse": self.worse_field}
            wanted = others | {column: f"{side}_field" for side, column in sides.items()}
            try:
                return sides, self._rows_with(self.better_field, wanted, path, log)
            except NoSuchColumnError as other:
                raise (error if other.args[1] == self.better_field else other) from None

    def _rows_with(
        self, column: str, wanted: dict[str, str], path: Path, log: Log
    ) -> Iterator[Row]:
        rows, first = read_rows(path, self.encoding, column, log), []
        lacking = sorted(wanted, key=lambda name: name != column)
        for row in islice(rows, _ROWS_TO_FIND_A_COLUMN):
            first.append(row)
            lacking = [name for name in lacking if value_at(row.cells, name) is MISSING]
            if not lacking:
                break
        if first and all(row.problem and not row.cells for row in first):
            raise UnreadableError(f"{first[0].place}: {first[0].problem}")
        if first and lacking:
            names = dict.fromkeys(name for row in first[:20] for name in paths_in(row.cells))
            raise NoSuchColumnError(shown_name(path), lacking[0], names, wanted[lacking[0]])
        return chain(first, rows)

    def _row(self, row: Row, name: str, sides: dict[str, str], log: Log) -> Iterator[Reading]:
        problem = row.problem
        if self.id_field is not None:
            given = _plain(value_at(row.cells, self.id_field))
            if isinstance(given, str | int | float) and str(given).strip():
                name = name_of(str(given).strip())
            else:
                problem = problem or "the id is empty, or is neither text nor a number"
        texts = {each for column in sides.values() for each in find_column(row.cells, column)}
        fields = {key: cell for key, cell in row.cells.items() if key not in texts}
        for side, column in sides.items():
            own, text = f"{name}/{side}" if side else name, value_at(row.cells, column)
            if problem:
                reading = unread(own, problem)
            elif text is MISSING:
                reading = unread(own, f"the row has no {column!r}", is_tolerated=bool(side))
            else:
                is_escaped = self.html_escaped and isinstance(text, str)
                reading = self.reading(own, html.unescape(text) if is_escaped else text, log)
            pair = {"side": side, "pair": name} if side else {}
            document = replace(reading.document, source=name, fields=fields | pair)
            doubts = [row.warning] if row.warning else []
            yield reading._replace(document=document, warnings=(*doubts, *reading.warnings))

    def _merged(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield a row for each text. Where its rows differ, a cell is a list of their values."""
        by_text: dict[str, list[Row]] = {}
        for row in rows:
            key = repr([value_at(row.cells, name) for name in self.one_text_per])
            own = by_text.setdefault(key, [])
            own.append(row)
            if len({repr(value_at(each.cells, self.text_field)) for each in (own[0], row)}) > 1:
                problem = f"the text differs from {own[0].place}'s; add a column to `one_text_per`"
                raise UnreadableError(f"{row.place}: {row.problem or problem}")
        for own in by_text.values():
            columns = {name: [row.cells.get(name) for row in own] for name in own[0].cells}
            cells = {k: v[0] if v.count(v[0]) == len(v) else v for k, v in columns.items()}
            faulty = [row for row in own if row.problem or row.warning]
            yield (faulty or own)[0]._replace(cells=cells)


def _plain(value: Any) -> Any:
    """Return a cell as JSON could hold it."""
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if value is MISSING or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
