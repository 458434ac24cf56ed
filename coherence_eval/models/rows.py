"""A grid's rows, where they are the marks of a layer and not the sentences."""

from collections.abc import Sequence

import numpy as np

from coherence_eval.base.arrays import IntArray
from coherence_eval.data.annotations import Mark
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import Layer

SENTENCES = "sentences"


class Rows:
    """Rows are numbered as they start in the text. `of_words[i][j]` holds word j of sentence i.

    A word lies in the smallest mark that holds it. One that no mark holds goes with the word
    before it, or else after it, and a sentence that has no mark is a row by itself.
    """

    def __init__(self, document: Document, layer: Layer) -> None:
        marks: Sequence[Mark] = document.layer(layer) or ()
        numbers: dict[int, int] = {}
        self.of_words = [
            [numbers.setdefault(owner, len(numbers)) for owner in owners]
            for owners in _owners(marks, document._lengths)
        ]
        self.height = len(numbers)
        self._document = document

    def orders(self, orders: IntArray) -> IntArray:
        """Return the order of the rows in each order of the sentences."""
        pieces = sorted(
            (row, sentence, own.index(row))
            for sentence, own in enumerate(self.of_words)
            for row in set(own)
        )
        if not pieces:
            return orders[:, :0]
        rows, sentences, words = np.array(pieces).T
        starts = orders.argsort(axis=1)[:, sentences] * (words.max() + 1) + words
        firsts = np.minimum.reduceat(starts, rows.searchsorted(np.arange(self.height)), axis=1)
        return np.asarray(firsts.argsort(axis=1), dtype=np.int64)

    def texts(self) -> list[str]:
        words: list[list[str]] = [[] for _ in range(self.height)]
        for sentence, rows in zip(self._document.sentences, self.of_words, strict=True):
            for word, row in zip(sentence.words, rows, strict=True):
                words[row].append(word)
        return list(map(" ".join, words))


def _owners(marks: Sequence[Mark], lengths: Sequence[int]) -> list[list[int]]:
    def size(number: int) -> int:
        return sum(span.end - span.start for span in marks[number].spans)

    held: list[list[int | None]] = [[None] * length for length in lengths]
    for number in sorted(range(len(marks)), key=size, reverse=True):
        for sentence, start, end in marks[number].spans:
            held[sentence][start:end] = [number] * (end - start)
    owners = []
    for sentence, own in enumerate(held):
        last = next((each for each in own if each is not None), len(marks) + sentence)
        owners.append([last := last if each is None else each for each in own])
    return owners
