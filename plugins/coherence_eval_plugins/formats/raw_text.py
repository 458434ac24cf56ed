"""The raw texts that stand-off annotation points into."""

import codecs
import re
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from coherence_eval import Sentence
from coherence_eval_plugins.formats.alignment import Alignment
from coherence_eval_plugins.formats.files import FileReader
from coherence_eval_plugins.formats.segmentation import segment
from coherence_eval_plugins.formats.text_files import read_text

# A byte-order mark, the WSJ's `.START`, or TED-MDB's `talkid:` line and the title under it.
_HEADER = re.compile(r"\ufeff?\s*(?:\.START\b|talkid:.*(?:\s+\S.{0,200}(?<![.\s]) *(?=\n))?)?")


def blank_header(text: str) -> str:
    """Blank rather than cut, because offsets count the header too."""
    return _HEADER.sub(lambda header: re.sub(".", " ", header[0]), text, count=1)


class RawText(NamedTuple):
    sentences: tuple[Sentence, ...]
    alignment: Alignment
    length: int


class StandOffReader(FileReader):
    """A reader whose annotation counts characters in a raw text that it must split itself."""

    language: str | None = Field(default=None, description="The texts' language, such as 'de'.")
    sentences: Literal["prose", "lines"] = Field(
        default="prose",
        description="'prose' also splits within a line; 'lines' takes each line as one sentence.",
    )

    def read_raw(self, path: Path, language: str | None = None) -> RawText:
        # Offsets count a byte-order mark, so the codec that drops it must not be used.
        drops_mark = codecs.lookup(self.encoding).name == "utf-8-sig"
        text = read_text(path, "utf-8" if drops_mark else self.encoding)
        text = blank_header(text)
        split_lines = self.sentences == "prose"
        return RawText(*segment(text, language, str(path), split_lines=split_lines), len(text))
