"""Splitting text into sentences and words. It needs none of spaCy's models."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from sys import intern

import numpy as np
from numpy.typing import NDArray

from coherence_eval import Sentence, check_sentence_count
from coherence_eval_plugins.engines.splitting.splitter import Splitter, shipped_splitter
from coherence_eval_plugins.engines.splitting.words import language_rules
from coherence_eval_plugins.formats.alignment import Alignment
from coherence_eval_plugins.support.spelling import plain

# The time to find words grows with the square of a run of characters, so a long one is one word.
LONGEST_RUN = 200

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


def segment(
    text: str, language: str | None, place: str, *, split_lines: bool = True
) -> tuple[tuple[Sentence, ...], Alignment]:
    """Return the sentences, and where their words lie. A line end always ends a sentence."""
    lines = re.findall(r"\S.*", text)
    check_sentence_count(len(lines), place)
    sentences: list[Sentence] = []
    for line in lines:
        for sentence in (
            sentences_in(line, language) if split_lines else [as_sentence(line, language)]
        ):
            sentences.append(sentence)
            check_sentence_count(len(sentences), place)
    firsts, lasts = word_places(sentences, text)
    return tuple(sentences), Alignment(sentences, firsts.tolist(), (lasts + 1).tolist())


def sentences_in(paragraph: str, language: str | None) -> Iterator[Sentence]:
    text = " ".join(paragraph.split())
    for start, end in _splitter(language_code(language)).split(plain(text)):
        yield as_sentence(text[start:end], language)


def as_sentence(text: str, language: str | None) -> Sentence:
    code = language_code(language)
    runs = [_words(run, code) for run in text.split()]
    words = tuple(chain.from_iterable([words for words, _ in runs]))
    return Sentence(words, spaces=tuple(chain.from_iterable([spaces for _, spaces in runs])))


def word_places(
    sentences: Sequence[Sentence], text: str
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the places of each word's first and last character in the text that it is from."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    filled = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    words = chain.from_iterable(each.words for each in sentences)
    lengths = np.fromiter(map(len, words), np.intp)
    ends = lengths.cumsum()
    return filled[ends - lengths], filled[ends - 1]


@cache
def language_code(language: str | None) -> str:
    return re.split("[-_]", language or "en")[0].lower()


@cache
def _splitter(code: str) -> Splitter:
    return shipped_splitter().knowing(language_rules(code).abbreviations)


@lru_cache(maxsize=100_000)
def _words(run: str, code: str) -> tuple[tuple[str, ...], tuple[bool, ...]]:
    """Return the words of a run of characters, and whether a space follows each."""
    stand_in = plain(run) if len(run) <= LONGEST_RUN else "xxx" + plain(run[-1])
    first, *rest = language_rules(code).lengths(stand_in)
    bounds = accumulate([0, first + len(run) - len(stand_in), *rest])
    words = tuple(intern(run[start:end]) for start, end in pairwise(bounds))
    return words, (False,) * len(rest) + (True,)
