"""Recognising the documents that something was trained on."""

import re
from collections.abc import Iterable, Iterator
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from coherence_eval.data.documents import Document

_FEWEST_LETTERS = 25  # A shorter sentence may well stand in unrelated texts.


class Seen:
    """Checksums of sentences, from which no text can be got back.

    A document is `in` it if most of its sentences are, whatever its id, order or tokenisation.
    """

    def __init__(self, marks: NDArray[np.uint32]) -> None:
        self.marks = marks
        self._known = frozenset(marks.tolist())

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        marks = {mark for document in documents for mark in _marks(document)}
        return cls(np.array(sorted(marks), dtype=np.uint32))

    def __contains__(self, document: Document) -> bool:
        found = [mark in self._known for mark in _marks(document)]
        return 2 * sum(found) > len(found)


def _marks(document: Document) -> Iterator[int]:
    for sentence in document.sentences:
        letters = re.sub(r"\W", "", "".join(sentence.words).lower())
        if len(letters) >= _FEWEST_LETTERS:
            yield crc32(letters.encode())
