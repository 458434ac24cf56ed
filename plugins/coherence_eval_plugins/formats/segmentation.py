"""Splitting a raw text into sentences and words. It needs spaCy, but none of its models."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from coherence_eval import Sentence, check_sentence_count
from coherence_eval_plugins.formats.alignment import Alignment
from coherence_eval_plugins.support.spelling import plain

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

_FINAL = re.compile(r"[.!?…。！？]+")  # noqa: RUF001
_CLOSING = frozenset(")]}»") | {"''"}
_CANNOT_START = frozenset(",;:")
# spaCy keeps the full stop of most abbreviations in their token, but not of these.
_ABBREVIATIONS = frozenset(
    "al approx assn ave blvd capt cf cmdr col cpl dept eq est etc fig figs ft hon lt maj pp pres "
    "pvt sec sgt sr supt univ vol".split()
)
_BEFORE_A_NUMBER = frozenset({"no", "nos", "art", "ca", "ch", "op", "p"})
# After "U.S." or "p.m.", only a word such as these shows that the sentence has ended too.
_OPENERS = frozenset(
    "A An And But He However I If In It She That The There These They This We What When".split()
)
_SPEECH_VERBS = frozenset(
    "asked asks cried exclaimed replied said says shouted whispered wondered yelled".split()
)
# The tokenizer's time grows with the square of a run of characters, so a long one is one word.
_LONGEST_RUN = 200
_RUN = re.compile(rf"(?<!\S)\S{{{_LONGEST_RUN + 1},}}")
_TITLE = re.compile(r"(?:Mrs?|Ms|Messrs|Dr|Prof|St|Mt|Gen|Gov|Rep|Rev|Sen|vs?|e\.g|i\.e|[A-Z])\.")


class _Word(NamedTuple):
    text: str
    start: int
    end: int


def segment(
    text: str, language: str | None, place: str, *, split_lines: bool = True
) -> tuple[tuple[Sentence, ...], Alignment]:
    """Return the sentences, and where their words lie. A line end always ends a sentence."""
    tokenizer = _tokenizer(re.split("[-_]", language or "en")[0].lower())
    lines = list(re.finditer(r"\S.*", _RUN.sub(_as_one_word, plain(text))))
    check_sentence_count(len(lines), place)
    sentences: list[Sentence] = []
    starts: list[int] = []
    ends: list[int] = []
    for line in lines:
        words = [
            _Word(token.text, line.start() + token.idx, line.start() + token.idx + len(token))
            for token in tokenizer(line[0])
            if not token.is_space
        ]
        starts += [word.start for word in words]
        ends += [word.end for word in words]
        for own in _split(words) if split_lines else [words]:
            spaces = tuple(not text[word.end : word.end + 1].strip() for word in own)
            written = tuple(intern(text[word.start : word.end]) for word in own)
            sentences.append(Sentence(written, spaces=spaces))
            check_sentence_count(len(sentences), place)
    return tuple(sentences), Alignment(sentences, starts, ends)


def _as_one_word(run: re.Match[str]) -> str:
    """Return a stand-in of the same length, which keeps a final stop."""
    if not run[0].isascii() and _FINAL.search(run[0]):
        return run[0]  # A script without spaces.
    return "x" * (len(run[0]) - 1) + run[0][-1]


@cache
def _tokenizer(language: str) -> "Tokenizer":
    import spacy

    try:
        return spacy.blank(language).tokenizer
    except ImportError:  # spaCy has no rules for the language, or they need another package.
        return spacy.blank("xx").tokenizer


def _split(words: Sequence[_Word]) -> Iterator[Sequence[_Word]]:
    first = 0
    in_quote = False
    stop: int | None = None  # The word that may end the sentence, once its closing marks are in.
    for index, word in enumerate(words):
        if stop is not None:
            attached = word.start == words[index - 1].end
            before_space = index + 1 == len(words) or words[index + 1].start > word.end
            ends_quote = word.text in "\"'" and (attached or (in_quote and before_space))
            if not (word.text in _CLOSING or ends_quote or _FINAL.fullmatch(word.text)):
                numbers_an_item = index - first == 2 and words[first].text.isdigit()
                if not numbers_an_item and _ends_sentence(words, first, stop, index):
                    yield words[first:index]
                    first = index
                stop = None
        if word.text == '"':
            in_quote = not in_quote
        if stop is None and (word.text.endswith(".") or _FINAL.fullmatch(word.text)):
            stop = index
    yield words[first:]


def _ends_sentence(words: Sequence[_Word], first: int, stop: int, following: int) -> bool:
    mark, word = words[stop].text, words[following].text
    after_quote = words[following - 1].text in "\"'"
    if word in _CANNOT_START:
        return False
    if word[0].islower():
        # System output is often in lower case, or has its full stops set apart.
        opener = next((each.text for each in words[first:stop] if each.text[0].isalpha()), "")
        apart = mark == "." and words[stop - 1].end < words[stop].start
        single = mark == "." or (mark in "?!" and not after_quote)
        if not (single and (apart or opener.islower())) or words[stop - 1].text == ".":
            return False
    speaker = (each.text for each in words[following + 1 : following + 3])
    if after_quote and mark in "?!" and not _SPEECH_VERBS.isdisjoint(speaker):
        return False
    if not _FINAL.fullmatch(mark):
        return word in _OPENERS and not _TITLE.fullmatch(mark)
    if mark == "." and stop and words[stop - 1].end == words[stop].start:
        before = words[stop - 1].text.lower()
        if before in _ABBREVIATIONS or (before in _BEFORE_A_NUMBER and word[0].isdigit()):
            return word in _OPENERS
    return True
