"""The `text` reader."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from pydantic import Field

from coherence_eval import Log, PathOrStdin, Reading, TextsReader
from coherence_eval_plugins.formats.containers import (
    PDF,
    TEXT,
    WORD,
    Opened,
    UnreadableError,
    damage_named,
    opened,
    plain_suffix,
)
from coherence_eval_plugins.formats.files import name_of, split_in_name, visible_files
from coherence_eval_plugins.formats.prose import MAX_CHARACTERS, ProseReader, check_size, unread
from coherence_eval_plugins.formats.tables.rows import SUFFIXES as TABLES
from coherence_eval_plugins.formats.text_files import not_decoded
from coherence_eval_plugins.formats.texts.characters import clean
from coherence_eval_plugins.formats.texts.passages import Passage
from coherence_eval_plugins.formats.texts.pdf_format import pdf_blocks
from coherence_eval_plugins.formats.texts.traced import Traced
from coherence_eval_plugins.formats.texts.word_format import word_blocks

_OTHER_KINDS = {
    **dict.fromkeys(TABLES, "a table; give --text-field to read a folder's tables"),
    **dict.fromkeys((".gif", ".jpeg", ".jpg", ".png", ".svg"), "an image; run OCR on it first"),
    **dict.fromkeys((".ipynb", ".toml", ".xml"), "data, not prose; save its text as a .txt file"),
    **dict.fromkeys((".doc", ".odt", ".rtf"), "in a format that is not read; save it as .docx"),
    ".xls": "an old spreadsheet; save it as .xlsx",
    ".zip": "a zip archive; unpack it first",
}
_BINARY = {".docx": WORD, ".pdf": PDF}
_HTML = (".htm", ".html", ".xhtml")
_LIKE_A_TABLE = re.compile(r'\ufeff?(?:\[?\s*\{\s*"\w+":|"?\w{1,30}"?(?:[\t,;]"?\w{1,30}"?)+\r?\n)')


class TextReader(ProseReader, TextsReader):
    """Texts in plain text, Markdown, HTML, Word or PDF: a file, a folder, or standard input.

    In a folder, a text's id is its path from there, and a folder called train, dev or test gives
    its split.
    """

    name = "text"
    is_fallback = True

    path: PathOrStdin = Field(description="A file, a folder, or '-' for standard input.")

    @classmethod
    def claims(cls, file: Path) -> bool:
        return plain_suffix(file) in (".markdown", ".md", ".txt", *_BINARY, *_HTML)

    def readings(self, log: Log, keep: Sequence[str] = ()) -> Iterator[Reading]:
        if not self.path.is_dir():
            name = "stdin" if self.path == Path("-") else name_of(Path(self.path.name))
            yield self._file(self.path, name, log)
            return
        for file in visible_files(self.path):
            inner = file.relative_to(self.path)
            reading = self._file(file, name_of(inner), log)
            split = split_in_name(*reversed(inner.parent.parts))
            yield reading._replace(
                document=replace(reading.document, split=split),
                is_tolerated=reading.is_tolerated or plain_suffix(file) in _OTHER_KINDS,
            )

    def _file(self, path: Path, name: str, log: Log) -> Reading:
        suffix = plain_suffix(path)
        try:
            if suffix in _OTHER_KINDS:
                raise UnreadableError(f"it is {_OTHER_KINDS[suffix]}")
            if path != self.path and path.exists() and not path.is_file():
                raise UnreadableError("it is a pipe or a device")
            with opened(path) as source:
                if source.kind in (WORD, PDF):
                    reading = self._typeset(source.kind, source.file, name, log)
                elif source.kind != TEXT:
                    raise UnreadableError(f"it is a {source.kind}; give --text-field to read it")
                elif suffix in _BINARY:
                    raise UnreadableError(f"it is damaged, or no {_BINARY[suffix]} at all")
                else:
                    reading = self._plain(source, suffix in _HTML, name, log)
        except UnreadableError as error:
            reading = unread(name, str(error))
        return reading._replace(file=path)

    def _plain(self, source: Opened, is_html: bool, name: str, log: Log) -> Reading:
        try:
            # Enough to see that it is too long, with or without a byte-order mark.
            raw = source.as_text(self.encoding).read(MAX_CHARACTERS + 2)
        except UnicodeError:
            raw = "\0"
        if 10 * raw.count("\0") > len(raw):  # A stray one is cleaned away.
            raise UnreadableError(not_decoded(self.encoding))
        reading = self._reading(name, raw, log, is_html=is_html)
        if _LIKE_A_TABLE.match(raw):
            warning = (
                "it looks like a table, but is read as one text; if it is one, give --text-field"
            )
            return reading._replace(warnings=(*reading.warnings, warning))
        return reading

    def _typeset(self, kind: str, file: BinaryIO, name: str, log: Log) -> Reading:
        """Such a file has no characters to count, so its raw text is the text that it shows."""
        with damage_named(kind):
            found, warnings = (
                pdf_blocks(file, MAX_CHARACTERS) if kind == PDF else (word_blocks(file), [])
            )
        gap = "\n\n" if kind == PDF else "\n"
        raw = gap.join(block.text.text for block in found)
        check_size(len(raw))
        whole, at, blocks = Traced.of(raw), 0, list[Passage]()
        for block in found:
            end = at + len(block.text.text)
            if (text := clean(whole[at:end]).strip()).text:
                blocks.append(block._replace(text=text))
            at = end + len(gap)
        reading = self._reading(name, raw, log, blocks=blocks)
        return reading._replace(warnings=(*warnings, *reading.warnings))
