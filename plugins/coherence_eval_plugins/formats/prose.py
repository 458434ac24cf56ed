"""From text as people write it to a document."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from pydantic import Field

from coherence_eval import CorpusError, Document, Encoding, Log, Reader, Sentence
from coherence_eval_plugins.formats.raw_text import blank_header
from coherence_eval_plugins.formats.segmentation import segment

MAX_CHARACTERS = 2_000_000
MAX_WORDS_IN_A_SENTENCE = 5_000

_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_ITEM = re.compile(r"(?:[-*•]|#{1,6}|\d{1,2}[.)]) +[A-Z*]")
_HEADING = re.compile(r"#{1,6} ")
_ENDED = re.compile(r"[.!?…:][\"'”’)\]]*$")  # noqa: RUF001
_HYPHENATED = re.compile(r"\w--?$")
_AFTER_A_HANGING_HYPHEN = re.compile(r"(?:and|or|to)(?: |$)")


class ProseReader(Reader):
    """A reader of texts that have no annotation."""

    encoding: Encoding = Field(default="utf-8", description="The encoding of the files.")
    language: str | None = Field(default=None, description="The texts' language, such as 'de'.")
    sentences: Literal["prose", "lines"] = Field(
        default="prose",
        description="'prose' finds the sentences, however the lines are wrapped; 'lines' takes "
        "each line as one sentence.",
    )

    def document(self, name: str, text: str, log: Log) -> Document:
        check_size(text, name)
        text = unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text.removeprefix("\ufeff")))
        raw = blank_header(text)
        if raw.split() != text.split():
            log.skip("header", "it is a corpus's, and no part of the text", name)
        if prose := self.sentences == "prose":
            raw = _PARAGRAPH.sub(lambda found: _blank_if_wordless(found[0], name, log), raw)
        lines = [" ".join(line.split()) for line in raw.split("\n")]
        sentences = split_lines(_unwrap(lines) if prose else lines, self.language, name, prose)
        return Document(name, sentences, language=self.language, raw=raw)


def check_size(text: str, name: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise CorpusError(
            f"{name} has more than {MAX_CHARACTERS:,} characters, the limit for one text; "
            "split it into several"
        )


def split_lines(
    lines: Iterable[str], language: str | None, name: str, within: bool = False
) -> tuple[Sentence, ...]:
    """Return a sentence for each line that is not blank or, `within`, all that it holds."""
    sentences, _ = segment("\n".join(lines), language, name, split_lines=within)
    if len(sentences) > 1 and max(len(each.words) for each in sentences) > MAX_WORDS_IN_A_SENTENCE:
        raise CorpusError(
            f"{name} has a sentence of more than {MAX_WORDS_IN_A_SENTENCE:,} words, the limit; "
            "if it lacks punctuation, put each sentence on a line and set `sentences` to lines"
        )
    return sentences


def _blank_if_wordless(paragraph: str, name: str, log: Log) -> str:
    """A rule or a scene break, such as * * *, is no sentence. Blanks keep the words' offsets."""
    if any(map(str.isalnum, paragraph)):
        return paragraph
    log.skip("paragraph", "it has no letter or digit", name)
    return re.sub(r"\S", " ", paragraph)


def _unwrap(lines: list[str]) -> list[str]:
    """Return a line for each paragraph, heading and item of a list."""
    filled = [(number, line) for number, line in enumerate(lines) if line]
    # One dash or number at the start of a line may owe its place to the wrapping.
    has_list = sum(bool(_ITEM.match(line)) for _, line in filled) > 1
    pieces = [line for _, line in filled[:1]]
    for (before, earlier), (number, line) in pairwise(filled):
        runs_on = line[0].islower() and not _ENDED.search(earlier[-20:])
        if (
            (number > before + 1 and not runs_on)
            or _HEADING.match(earlier)
            or (has_list and _ITEM.match(line))
        ):
            pieces.append("\n")
        elif not _HYPHENATED.search(earlier[-3:]) or _AFTER_A_HANGING_HYPHEN.match(line):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces).split("\n")
