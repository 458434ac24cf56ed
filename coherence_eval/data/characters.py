"""Placing words by their characters, which no spacing and no tokenisation changes."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from coherence_eval.data.documents import Sentence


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


def _bounds(sentence: Sentence) -> list[int]:
    return [0, *accumulate(len("".join(word.split())) for word in sentence.words)]
