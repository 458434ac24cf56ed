"""The `conll2012` reader."""

import re
from collections.abc import Iterator
from pathlib import Path
from sys import intern

from pydantic import Field

from coherence_eval import Document, InputPath, Log, Sentence, check_sentence_count
from coherence_eval_plugins.formats.brackets import Brackets
from coherence_eval_plugins.formats.files import (
    MASKED,
    FileReader,
    is_masked,
    split_in_name,
    visible_files,
)
from coherence_eval_plugins.formats.text_files import fault, read_lines
from coherence_eval_plugins.formats.treebank import unescape, universal_tags

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?\s*(?:;\s*(?:part\s*(\d+))?)?\s*$")
_END = re.compile(r"#\s*end document")
_WORD, _TAG = 3, 4
_GUM_COLUMNS = 3  # Number, word, coreference.

Lines = list[tuple[int, str]]


class Conll2012Reader(FileReader):
    """Coreference in the CoNLL-2012 format: OntoNotes, LitBank and GUM's dialect.

    The parts of a document are documents that share a source.
    """

    name = "conll2012"
    provides = frozenset({"tags", "coreference"})

    path: InputPath = Field(description="A file, or a folder of files whose names end in conll.")
    language: str | None = Field(default=None, description="The texts' language, such as 'de'.")

    def read(self, log: Log) -> Iterator[Document]:
        for file in [self.path] if self.path.is_file() else visible_files(self.path, "*conll"):
            folders = file.relative_to(self.path).parts[:-1]
            for source, part, lines in _documents(file, self.encoding):
                name = f"{source}:{part}" if part else source
                brackets = Brackets()
                sentences = _sentences(lines, brackets, file, name)
                if is_masked(sentences):
                    log.skip("document", MASKED, name)
                    continue
                yield Document(
                    name,
                    sentences,
                    chains=brackets.chains(sentences, file, name, log),
                    source=source,
                    split=split_in_name(file.name.partition(".")[0], *folders),
                    language=self.language,
                )


def _documents(file: Path, encoding: str) -> Iterator[tuple[str, int, Lines]]:
    """Yield each document's name, part and numbered lines."""
    source, part, begun, count = "", 0, 0, 0
    lines: Lines = []
    for number, line in enumerate(read_lines(file, encoding), 1):
        if begin := _BEGIN.match(line):
            if begun:
                break
            count += 1
            source = begin[1] or file.stem + (f"-{count}" if count > 1 else "")
            part, begun, lines = int(begin[2] or 0), number, []
        elif not begun:
            if line.strip():
                raise fault(file, number, "expected `#begin document`")
        elif _END.match(line):
            yield source, part, lines
            begun = 0
        elif not line.startswith("#"):
            lines.append((number, line))
    if begun:
        raise fault(file, begun, f"document {source} has no `#end document`")


def _sentences(lines: Lines, brackets: Brackets, file: Path, name: str) -> tuple[Sentence, ...]:
    sentences: list[Sentence] = []
    words: list[str] = []
    tags: list[str] = []
    for number, line in [*lines, (0, "")]:
        if line.strip():
            # LitBank's last column may be empty, so a line with tabs is not stripped.
            row = line.split("\t") if "\t" in line else line.split()
            if len(row) != _GUM_COLUMNS and len(row) <= _TAG:
                raise fault(file, number, f"in document {name}, a word has only {len(row)} columns")
            if (last := row[-1].strip()) not in ("", "-", "_"):
                brackets.marks.append((last, len(sentences), len(words), number))
            words.append(intern(unescape(row[1] if len(row) == _GUM_COLUMNS else row[_WORD])))
            tags.append(row[_TAG] if len(row) > _TAG + 1 else "")
        elif words:
            sentences.append(Sentence(tuple(words), tags=universal_tags(words, tags)))
            check_sentence_count(len(sentences), f"document {name} in {file}")
            words, tags = [], []
    return tuple(sentences)
