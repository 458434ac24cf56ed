"""The `table` reader."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from coherence_eval import CorpusError, Document, Log, PathOrStdin
from coherence_eval_plugins.readers.files import split_in_name, visible_files
from coherence_eval_plugins.readers.prose import MAX_CHARACTERS, ProseReader
from coherence_eval_plugins.readers.table_format import Row, find_column, no_such_column, read_rows
from coherence_eval_plugins.text_files import fault, open_text, shown_name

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
            for number, row in enumerate(read_rows(file, path, self.text_field, log), 1):
                name = f"{prefix}{number}"
                if self.id_field is not None:
                    name = _as_id(_cell(row, self.id_field, "id_field", path), row, path)
                text = _as_text(_cell(row, self.text_field, "text_field", path), row, path)
                yield self.document(name, text, log)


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
    if len(value or "") > MAX_CHARACTERS:
        problem = f"the text has more than {MAX_CHARACTERS:,} characters, the limit for one text"
        raise fault(path, row.line, f"{problem}; split it into several")
    return _whole_characters(value or "", row, path)


def _whole_characters(text: str, row: Row, path: Path) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = ascii(text[error.start])
        raise fault(path, row.line, f"{half} is half of a character; mend or remove it") from None
    return text
