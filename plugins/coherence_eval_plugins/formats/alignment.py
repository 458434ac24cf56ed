"""From character offsets in a raw text to spans of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from coherence_eval import Sentence, Span

Offsets = tuple[tuple[int, int], ...]


class Alignment:
    """Where each word of a document starts and ends in its raw text."""

    def __init__(self, sentences: Sequence[Sentence], starts: list[int], ends: list[int]) -> None:
        self._starts, self._ends = starts, ends
        self._first_words = [0, *accumulate(len(sentence.words) for sentence in sentences)]

    def cuts_a_word(self, offset: int) -> bool:
        word = bisect_right(self._ends, offset)
        return word < len(self._starts) and self._starts[word] < offset

    def spans(self, offsets: Iterable[tuple[int, int]]) -> tuple[Span, ...]:
        """Return the words that the pieces overlap, cut at the ends of sentences."""
        spans = []
        for start, end in offsets:
            word = bisect_right(self._ends, start)
            stop = bisect_left(self._starts, end) if start < end else word
            while word < stop:
                sentence = bisect_right(self._first_words, word) - 1
                first, following = self._first_words[sentence : sentence + 2]
                spans.append(Span(sentence, word - first, min(stop, following) - first))
                word = following
        return tuple(sorted(spans))
