"""From text as people write it to a document."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Literal

from pydantic import Field

from coherence_eval import (
    BLOCKS,
    ENDS,
    PARAGRAPHS,
    STARTS,
    Block,
    CorpusError,
    Document,
    Encoding,
    Log,
    Mark,
    Reader,
    Reading,
    Sentence,
    check_sentence_count,
)
from coherence_eval_plugins.engines.splitting.run_ons import guessed_sentences
from coherence_eval_plugins.formats.containers import UnreadableError
from coherence_eval_plugins.formats.files import MASKED
from coherence_eval_plugins.formats.raw_text import blank_header
from coherence_eval_plugins.formats.segmentation import (
    LONGEST_RUN,
    as_sentence,
    language_code,
    segment,
    sentences_in,
    word_places,
)
from coherence_eval_plugins.formats.text_files import not_decoded
from coherence_eval_plugins.formats.texts.characters import clean, unbroken, without_entities
from coherence_eval_plugins.formats.texts.footnotes import unshielded, without_footnote_marks
from coherence_eval_plugins.formats.texts.html_format import html_blocks, is_a_page
from coherence_eval_plugins.formats.texts.layout import laid_out
from coherence_eval_plugins.formats.texts.markdown_format import markdown_blocks
from coherence_eval_plugins.formats.texts.passages import NOT_PROSE, Passage
from coherence_eval_plugins.formats.texts.traced import Traced

MAX_CHARACTERS = 2_000_000
MAX_WORDS_IN_A_SENTENCE = 5_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_NEW_BLOCK = re.compile(r"\n[^\S\n]*(?:\n\s*\S|[-+*#] )")
_GAP = re.compile(r"\n[^\S\n]*\n")
_WORD = re.compile(r"[^\W_]")
# Encoded data, on one line or wrapped. A stop after it still ends its sentence.
_DATA = re.compile(
    rf"(?<!\S)(?:[!-\u024f]{{{LONGEST_RUN},}}[^\s.!?]|(?:[\w+/]{{60,}}+\n){{2,}}+[\w+/=]*)",
    re.ASCII,
)
_LEFT_OUT = {"code": "code block", "table": "table", "note": "note", "margin": "side text"}

_Split = list[tuple[Passage, list[Sentence]]]


class ProseReader(Reader):
    """A reader of texts that have no annotation."""

    provides = frozenset(each.name for each in (PARAGRAPHS, BLOCKS, STARTS, ENDS))

    encoding: Encoding = Field(default="utf-8", description="The encoding of the files.")
    language: str | None = Field(default=None, description="The texts' language, such as 'de'.")
    sentences: Literal["prose", "lines"] = Field(
        default="prose",
        description="'prose' reads Markdown and HTML and finds the sentences, however the lines "
        "are wrapped; 'lines' takes each line, as it is, for one sentence.",
    )

    def document(self, name: str, text: str, log: Log) -> Document:
        return self.reading(name, text, log).or_raise().document

    def reading(
        self, name: str, text: object, log: Log, bounds: Sequence[tuple[int, int]] | None = None
    ) -> Reading:
        if text is None or (isinstance(text, float) and text != text):
            return unread(name, "the text is missing", is_tolerated=True)
        if not isinstance(text, str):
            return unread(name, f"the text is {type(text).__name__}, not a string")
        return self._reading(name, text, log, bounds=bounds)

    def _reading(
        self,
        name: str,
        raw: str,
        log: Log,
        *,
        bounds: Sequence[tuple[int, int]] | None = None,
        blocks: list[Passage] | None = None,
        is_html: bool = False,
    ) -> Reading:
        """`blocks` are those of a format that has found them already."""
        warnings: list[str] = []
        try:
            self._check(raw)
            if _is_masked(raw):
                return unread(name, MASKED, is_tolerated=True)
            if bounds is None and self.sentences == "prose":
                found = blocks or _blocks(_cleaned(raw, name, log), is_html)
                split = self._split(laid_out(found), name, log, warnings)
            else:
                split = self._as_given(raw, bounds, name, log)
            document = _document(name, split, raw, self.language)
        except CorpusError as error:
            return unread(name, str(error))
        if split and not document.sentences:
            return unread(name, "the text has no prose", is_tolerated=True)
        return Reading(document, warnings=tuple(warnings))

    def _check(self, raw: str) -> None:
        check_size(len(raw.removeprefix("\ufeff")))
        if half := None if raw.isascii() else _SURROGATE.search(raw):
            if "\udc80" <= half[0] <= "\udcff":
                raise UnreadableError(not_decoded(self.encoding))
            raise UnreadableError(f"{half[0]!a} is half of a character; mend or remove it")

    def _split(self, blocks: list[Passage], name: str, log: Log, warnings: list[str]) -> _Split:
        split: _Split = []
        count, language = 0, language_code(self.language)
        for block in blocks:
            text = without_entities(block.text)
            if block.kind in NOT_PROSE:
                log.skip(_LEFT_OUT[block.kind], "not prose", name)
                split.append((block._replace(text=unshielded(text)), []))
                continue
            if len(text.text) > LONGEST_RUN and _DATA.search(text.text):
                text = text.sub(_DATA, "")
                warnings[:] = [
                    f"a run of over {LONGEST_RUN} characters without a space is left out"
                ]
            text = without_footnote_marks(unbroken(text, language))
            if not _WORD.search(text.text):  # A scene break, such as * * *, is no sentence.
                log.skip("paragraph", "it has no letter or digit", name)
                continue
            split.append((block._replace(text=text), []))
            for sentence in sentences_in(text.text, language):
                check_sentence_count(count := count + 1, "the text")
                split[-1][1].append(sentence)
        for _, own in split if count == 1 else ():
            if own and len(guessed := guessed_sentences(own[0].text)) > 1:
                own[:] = [as_sentence(each, language) for each in guessed]
                warnings.append("no punctuation parts its sentences, so their ends are guessed")
        return split

    def _as_given(
        self, raw: str, bounds: Sequence[tuple[int, int]] | None, name: str, log: Log
    ) -> _Split:
        """Only the characters are cleaned, and an empty line parts paragraphs."""
        source = Traced.of(raw) if bounds else _cleaned(raw, name, log)
        bounds = bounds or [each.span() for each in re.finditer(r"\S.*", source.text)]
        check_sentence_count(len(bounds), "the text")
        paragraphs: list[list[Traced]] = []
        last_end = 0
        for start, end in bounds:
            written = source.text[start:end]
            if (text := without_entities(clean(source[start:end]))).text.strip():
                first = start + len(written) - len(written.lstrip())
                if not paragraphs or _GAP.search(source.text, last_end, first):
                    paragraphs.append([])
                paragraphs[-1].append(text)
                last_end = start + len(written.rstrip())
        return [
            (
                Passage("paragraph", Traced.joined(own)),
                [as_sentence(e.text, self.language) for e in own],
            )
            for own in paragraphs
        ]


def unread(name: str, problem: str, *, is_tolerated: bool = False) -> Reading:
    return Reading(Document(name, ()), problem, is_tolerated)


def check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(
            f"the text has more than {MAX_CHARACTERS:,} characters, the limit for one; "
            "split it into several"
        )


def split_lines(lines: Iterable[str], language: str | None, name: str) -> tuple[Sentence, ...]:
    """Return a sentence for each line that is not blank."""
    sentences, _ = segment("\n".join(lines), language, name, split_lines=False)
    _check_lengths(sentences, name)
    return sentences


def _check_lengths(sentences: Sequence[Sentence], name: str) -> None:
    if len(sentences) > 1 and max(len(each.words) for each in sentences) > MAX_WORDS_IN_A_SENTENCE:
        raise CorpusError(
            f"{name} has a sentence of more than {MAX_WORDS_IN_A_SENTENCE:,} words, the limit; "
            "if it lacks punctuation, put each sentence on a line and set `sentences` to lines"
        )


def _is_masked(raw: str) -> bool:
    """A licensed corpus may put an underscore for each character. A form has fewer blanks."""
    words = raw[:2000].split() if "__" in raw[:200] else []
    blanks = sum("_" in word and not _WORD.search(word) for word in words)
    return blanks > 3 and blanks > 4 * sum(bool(_WORD.search(word)) for word in words)


def _cleaned(raw: str, name: str, log: Log) -> Traced:
    source = clean(Traced.of(raw))
    if (blanked := blank_header(source.text[:1000])).split() != source.text[:1000].split():
        log.skip("header", "it is a corpus's, and no part of the text", name)
        return replace(source, text=blanked + source.text[1000:])
    return source


def _blocks(source: Traced, is_html: bool) -> list[Passage]:
    if is_html or is_a_page(source.text):
        return html_blocks(source)
    check_sentence_count(1 + len(_NEW_BLOCK.findall(source.text)), "the text")
    return markdown_blocks(source)


def _document(name: str, split: _Split, raw: str, language: str | None) -> Document:
    sentences = tuple(sentence for _, own in split for sentence in own)
    _check_lengths(sentences, "the text")
    document = Document(name, sentences, language=language, raw=raw)
    if not sentences:
        return document
    prose = Traced.joined([block.text for block, own in split if own])
    firsts, lasts = word_places(sentences, prose.text)
    starts, ends = prose.places[firsts, 0].tolist(), prose.places[lasts, 1].tolist()
    words = list(pairwise(accumulate((len(each.words) for each in sentences), initial=0)))
    rows = pairwise(accumulate((len(own) for _, own in split), initial=0))
    marks, paragraphs = [], []
    for number, ((block, own), row) in enumerate(zip(split, rows, strict=True)):
        text = block.label if own else block.text.text
        mark = Block(block.kind, block.level, range(*row), text)
        marks.append(mark.as_mark(document, number))
        paragraphs += [Mark("paragraph", marks[-1].spans)] * bool(own)
    layers = {
        PARAGRAPHS: tuple(paragraphs),
        BLOCKS: tuple(sorted(marks, key=lambda each: (each.spans, each.label))),
        STARTS: tuple([tuple(starts[first:last]) for first, last in words]),
        ENDS: tuple([tuple(ends[first:last]) for first, last in words]),
    }
    return replace(document, open_layers=layers)
