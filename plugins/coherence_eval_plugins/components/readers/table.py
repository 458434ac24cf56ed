"""The `table` reader."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from coherence_eval import CorpusError, Document, Log, PathOrStdin
from coherence_eval_plugins.formats.files import split_in_name, visible_files
from coherence_eval_plugins.formats.prose import ProseReader, check_size
from coherence_eval_plugins.formats.table_format import Row, find_column, no_such_column, read_rows
from coherence_eval_plugins.formats.text_files import fault, open_text, shown_name

_SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv")


class TableReader(ProseReader):
    """A text in each row of a JSON Lines or CSV file.

    In a folder of such files, a name that ends in train, dev or test gives its rows' split.
    """

    name = "table"

    path: PathOrStdin = Field(description="A file, a folder of them, or '-' for standard input.")
    text_field: str = Field(default="text", description="The column of the texts.")
    id_field: str | None = Field(
        default=None, description="The column of their ids. Default: a row's number, from 1."
    )
    one_text_per: tuple[str, ...] = Field(
        default=(),
        description="Where each rating has its own row, the columns that tell the texts apart.",
    )
    html_escaped: bool = Field(default=False, description="Whether the texts spell & as &amp;.")

    def read(self, log: Log) -> Iterator[Document]:
        if not self.path.is_dir():
            yield from self._read_file(self.path, "", log)
            return
        files = [file for file in visible_files(self.path) if file.suffix.lower() in _SUFFIXES]
        if not files:
            raise CorpusError(f"{self.path} has no file that ends in {', '.join(_SUFFIXES)}")
        for file in files:
            name = file.relative_to(self.path)
            split = split_in_name(*reversed(name.with_suffix("").parts))
            for document in self._read_file(file, f"{name.as_posix()}:", log):
                yield replace(document, split=split)

    def _read_file(self, path: Path, prefix: str, log: Log) -> Iterator[Document]:
        with open_text(path, self.encoding) as file:
            rows = read_rows(file, path, self.text_field, log)
            for number, row in enumerate(
                self._merged(rows, path) if self.one_text_per else rows, 1
            ):
                name = f"{prefix}{number}"
                if self.id_field is not None:
                    name = _as_id(_cell(row, self.id_field, "id_field", path), row, path)
                text = _as_text(_cell(row, self.text_field, "text_field", path), row, path)
                try:
                    document = self.document(
                        name, html.unescape(text) if self.html_escaped else text, log
                    )
                except CorpusError as error:
                    raise fault(path, row.line, f"the text {error}") from None
                texts = find_column(row.cells, self.text_field)
                yield replace(
                    document, fields={k: v for k, v in row.cells.items() if k not in texts}
                )

    def _merged(self, rows: Iterable[Row], path: Path) -> Iterator[Row]:
        """Yield a row for each text. Where its rows differ, a cell is a list of their values."""
        by_text: dict[str, list[Row]] = {}
        for row in rows:
            key = repr([_cell(row, name, "one_text_per", path) for name in self.one_text_per])
            first = by_text.setdefault(key, [])[:1] or [row]
            if (
                len({repr(_cell(r, self.text_field, "text_field", path)) for r in (*first, row)})
                > 1
            ):
                problem = f"the text differs from line {first[0].line}'s"
                raise fault(path, row.line, f"{problem}; add a column to `one_text_per`")
            by_text[key].append(row)
        for own in by_text.values():
            columns = {name: [row.cells.get(name) for row in own] for name in own[0].cells}
            cells = {k: v[0] if v.count(v[0]) == len(v) else v for k, v in columns.items()}
            yield Row(own[0].line, cells)


def _cell(row: Row, column: str, option: str, path: Path) -> Any:
    found = find_column(row.cells, column)
    if not found:
        raise no_such_column(f"{shown_name(path)}, line {row.line},", column, row.cells, option)
    if len(found) > 1:
        raise fault(path, row.line, f"{found[0]!r} or {found[1]!r}? Choose one as `{option}`")
    return row.cells[found[0]]


def _as_id(value: object, row: Row, path: Path) -> str:
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise fault(path, row.line, "the id is empty, or is neither text nor a number")
    return _whole_characters(str(value).strip(), row, path)


def _as_text(value: object, row: Row, path: Path) -> str:
    if not isinstance(value, str | None):
        raise fault(path, row.line, f"the text is {type(value).__name__}, not a string")
    try:
        check_size(value or "", "the text")
    except CorpusError as error:
        raise fault(path, row.line, str(error)) from None
    return _whole_characters(value or "", row, path)


def _whole_characters(text: str, row: Row, path: Path) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = ascii(text[error.start])
        raise fault(path, row.line, f"{half} is half of a character; mend or remove it") from None
    return text
