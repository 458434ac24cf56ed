"""The `pdtb2` reader."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from coherence_eval import CorpusError, Document, InputPath, Log
from coherence_eval_plugins.formats.files import MASKED, is_masked, visible_files
from coherence_eval_plugins.formats.raw_text import StandOffReader
from coherence_eval_plugins.formats.relations import (
    RawRelation,
    parse_offsets,
    parse_type,
    tidy_relations,
)
from coherence_eval_plugins.formats.text_files import BYTE_ORDER_MARK, fault, read_lines, read_text

_PIPE_COLUMNS = 48
# Where a .pipe file has each column that pdtb2.csv names: type, three spans, four senses.
_COLUMNS = {
    "Relation": 0,
    "Arg1_SpanList": 22,
    "Arg2_SpanList": 32,
    "Connective_SpanList": 3,
    "ConnHeadSemClass1": 11,
    "ConnHeadSemClass2": 12,
    "Conn2SemClass1": 13,
    "Conn2SemClass2": 14,
}


class _Row(NamedTuple):
    file: Path
    line: int
    values: list[str]


class Pdtb2Reader(StandOffReader):
    """The PDTB-2, as .pipe files or as Potts's pdtb2.csv, with the raw texts.

    Neither format holds whole texts, so the raw files are needed. The spacy annotator adds tags.
    """

    name = "pdtb2"
    provides = frozenset({"relations"})

    path: InputPath = Field(description="A folder with .pipe files or pdtb2.csv, or one such file.")
    raw: InputPath | None = Field(
        default=None, description="The folder of raw texts. Default: raw/ in or beside `path`."
    )

    def read(self, log: Log) -> Iterator[Document]:
        files = self._annotation_files()
        folder = self._raw_folder()
        texts = {
            file.name.removesuffix(".txt"): file
            for file in visible_files(folder)
            if file.suffix not in (".pipe", ".csv")
        }
        for name, file, rows in self._annotations(files):
            if name not in texts:
                raise CorpusError(f"{file} has no raw text: there is no {name} in {folder}")
            text = self.read_raw(texts.pop(name), self.language)
            if is_masked(text.sentences):
                log.skip("document", MASKED, name)
                continue
            relations = (_relation(row, text.length) for row in rows)
            yield Document(
                name,
                text.sentences,
                relations=tidy_relations(relations, text.alignment, log),
                language=self.language,
            )
        for name in texts:
            log.skip("document", "a text with no annotation", name)

    def _raw_folder(self) -> Path:
        for folder in [self.raw] if self.raw else [self.path / "raw", self.path.parent / "raw"]:
            if folder.is_dir():
                return folder
        raise CorpusError(
            f"{self.path} does not hold whole texts; give the folder of raw texts as `raw`"
        )

    def _annotation_files(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        if files := visible_files(self.path, "*.pipe") or visible_files(self.path, "pdtb2.csv"):
            return files
        raise CorpusError(
            f"{self.path} has no .pipe files, such as 00/wsj_0003.pipe, and no pdtb2.csv; give "
            "the folder that holds them, with the texts in raw/. Annotations in gold/ or ann/ "
            "need the reader `pdtb3`"
        )

    def _annotations(self, files: list[Path]) -> Iterator[tuple[str, Path, list[_Row]]]:
        for file in files:
            if file.suffix == ".pipe":
                yield file.stem.removesuffix(".txt"), file, list(self._pipe_rows(file))
            else:
                for name, rows in sorted(self._csv_rows(file).items()):
                    yield name, file, rows

    def _pipe_rows(self, file: Path) -> Iterator[_Row]:
        for number, line in enumerate(read_lines(file, self.encoding), 1):
            if not line.strip():
                continue
            row = line.split("|")
            if len(row) < _PIPE_COLUMNS or "".join(row[_PIPE_COLUMNS:]).strip():
                raise fault(file, number, f"expected 48 columns between |, found {len(row)}")
            yield _Row(file, number, [row[column] for column in _COLUMNS.values()])

    def _csv_rows(self, file: Path) -> dict[str, list[_Row]]:
        text = read_text(file, self.encoding).removeprefix(BYTE_ORDER_MARK)
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # Its parse trees are long.
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        lines = csv.reader(io.StringIO(text), delimiter=delimiter)
        header = [name.strip().lower() for name in next(lines, [])]
        wanted = ["Section", "FileNumber", *_COLUMNS]
        if missing := [name for name in wanted if name.lower() not in header]:
            raise fault(file, 1, f"the header lacks the columns {', '.join(missing)}")
        places = [header.index(name.lower()) for name in wanted]
        rows: dict[str, list[_Row]] = {}
        for row in lines:
            if not "".join(row).strip():
                continue
            if len(row) != len(header):
                problem = f"expected {len(header)} columns, found {len(row)}"
                raise fault(file, lines.line_num, problem)
            section, number, *values = (row[place].strip() for place in places)
            own = rows.setdefault(f"wsj_{section:0>2}{number:0>2}", [])
            own.append(_Row(file, lines.line_num, values))
        return rows


def _relation(row: _Row, text_length: int) -> RawRelation:
    kind, arg1, arg2, connective, *senses = row.values
    try:
        return RawRelation(
            place=f"{row.file.name}:{row.line}",
            type=parse_type(kind),
            senses=senses,
            arg1=parse_offsets(arg1, text_length),
            arg2=parse_offsets(arg2, text_length),
            connective=parse_offsets(connective, text_length),
        )
    except ValueError as error:
        raise fault(row.file, row.line, str(error)) from None
