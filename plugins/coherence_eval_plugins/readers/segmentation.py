"""Splitting a raw text into sentences and words. It needs spaCy, but none of its models."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from coherence_eval import Sentence, check_sentence_count
from coherence_eval_plugins.readers.alignment import Alignment

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

_FINAL = re.compile(r"[.!?…。！？]+")  # noqa: RUF001
_CLOSING = frozenset(")]}”’»") | {"''"}  # noqa: RUF001
_CANNOT_START = frozenset(",;:")
# spaCy keeps the full stop of most abbreviations in their token, but not of these.
_ABBREVIATIONS = frozenset(
    [
        "al",
        "approx",
        "capt",
        "cf",
        "col",
        "dept",
        "eq",
        "fig",
        "figs",
        "lt",
        "pp",
        "sec",
        "sgt",
        "sr",
        "vol",
    ]
)
_BEFORE_A_NUMBER = frozenset({"no", "nos", "art", "ca", "ch", "op", "p"})
# After "U.S." or "p.m.", only a word such as these shows that the sentence has ended too.
_OPENERS = frozenset(
    "A An And But He However I If In It She That The There These They This We What When".split()
)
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
    lines = list(re.finditer(r"\S.*", text))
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
            sentences.append(Sentence(tuple(intern(word.text) for word in own), spaces=spaces))
            check_sentence_count(len(sentences), place)
    return tuple(sentences), Alignment(sentences, starts, ends)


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
                if not numbers_an_item and _ends_sentence(words, stop, index):
                    yield words[first:index]
                    first = index
                stop = None
        if word.text == '"':
            in_quote = not in_quote
        if stop is None and (word.text.endswith(".") or _FINAL.fullmatch(word.text)):
            stop = index
    yield words[first:]


def _ends_sentence(words: Sequence[_Word], stop: int, following: int) -> bool:
    mark, word = words[stop].text, words[following].text
    if word in _CANNOT_START or word[0].islower():
        return False
    if not _FINAL.fullmatch(mark):
        return word in _OPENERS and not _TITLE.fullmatch(mark)
    if mark == "." and stop and words[stop - 1].end == words[stop].start:
        before = words[stop - 1].text.lower()
        if before in _ABBREVIATIONS or (before in _BEFORE_A_NUMBER and word[0].isdigit()):
            return word in _OPENERS
    return True
