"""Placing words by their characters, which no spacing and no tokenisation changes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from coherence_eval.data.documents import Document, Sentence, Span


def word_offsets(sentences: Sequence[Sentence], raw: str) -> list[list[tuple[int, int]]]:
    """Return where each word of each sentence starts and ends in the text that it came from."""
    runs = list(re.finditer(r"\S+", raw))
    firsts = [0, *accumulate(len(run[0]) for run in runs)]

    def place(count: int) -> int:
        run = bisect_right(firsts, count) - 1
        return runs[run].start() + count - firsts[run]

    offsets, done = [], 0
    for bounds in map(_bounds, sentences):
        pairs = pairwise(bounds)
        offsets.append([(place(done + start), place(done + end - 1) + 1) for start, end in pairs])
        done += bounds[-1]
    return offsets


def with_words(document: Document, sentences: Sequence[Sentence]) -> Document:
    """Return the document's relations over the same sentences, cut into other words."""
    old, new = (list(map(_bounds, each)) for each in (document.sentences, sentences))

    def moved(spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(
            Span(row, bisect_right(new[row], old[row][a]) - 1, bisect_left(new[row], old[row][b]))
            for row, a, b in spans
        )

    relations = tuple(
        replace(
            each, arg1=moved(each.arg1), arg2=moved(each.arg2), connective=moved(each.connective)
        )
        for each in document.relations or ()
    )
    return replace(document, sentences=tuple(sentences), relations=relations, chains=None)


def _bounds(sentence: Sentence) -> list[int]:
    return [0, *accumulate(len("".join(word.split())) for word in sentence.words)]
