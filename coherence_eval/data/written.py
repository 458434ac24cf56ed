"""How a document was written: where its sentences stand in its text, and in which blocks."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from coherence_eval.data.annotations import Mark, Span
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import PARAGRAPHS, ColumnLayer, MarkLayer

STARTS = ColumnLayer("starts", "Where each word starts in the raw text.", of_written_order=True)
ENDS = ColumnLayer("ends", "Where each word ends in the raw text.", of_written_order=True)
BLOCKS = MarkLayer(
    "blocks",
    "Headings, paragraphs, list items, quotations, turns, code, tables and notes.",
    of_written_order=True,
    trims=True,
)


class Place(NamedTuple):
    """`start` and `end` count characters from 0. `line` and `column` count from 1."""

    start: int
    end: int
    line: int
    column: int


class Block(NamedTuple):
    """A heading, paragraph, item, quotation or turn, with the numbers of its `sentences` from 0.

    `level` is a heading's rank or an item's depth. A block of the kind code, table, note or margin
    has no sentence: its range is empty, and stands at the next. `text` is what no sentence holds:
    such a block's content, an item's bullet or number, or the name of a turn's speaker.
    """

    kind: str
    level: int
    sentences: range
    text: str = ""

    def as_mark(self, document: Document, number: int) -> Mark:
        """Return it as a mark of `BLOCKS`. One without sentences hangs on the nearest word."""
        rows, nearest = self.sentences, min(self.sentences.start, len(document) - 1)
        spans = [Span(row, 0, len(document.sentences[row].words)) for row in rows]
        side = "over" if rows else "before" if nearest == rows.start else "after"
        label = f"{self.kind} {self.level} {side} {number} {self.text}"
        return Mark(label, tuple(spans or [Span(nearest, 0, 1)]))


def blocks(document: Document) -> list[Block]:
    """Return the blocks in order. A document that has none has its paragraphs, or is one."""
    marks = document.layer(BLOCKS.name)
    if marks is None:
        rows = [_rows(mark) for mark in document.layer(PARAGRAPHS.name) or ()]
        return [Block("paragraph", 0, each) for each in rows or [range(len(document))] if each]
    numbered = []
    for mark in marks:
        kind, level, side, number, text = mark.label.split(" ", 4)
        at = mark.spans[0].sentence + (side == "after")
        own = _rows(mark) if side == "over" else range(at, at)
        numbered.append((int(number), Block(kind, int(level), own, text)))
    return [block for _, block in sorted(numbered, key=lambda each: each[0])]


def places(document: Document) -> list[Place]:
    """Return each sentence's place in the raw text. Without one, each counts as a line."""
    starts, ends = document.layer(STARTS.name), document.layer(ENDS.name)
    if document.raw is None or starts is None or ends is None:
        lengths = [len(sentence.text) for sentence in document.sentences]
        firsts = accumulate((length + 1 for length in lengths), initial=0)
        return [
            Place(a, a + n, i, 1) for i, (a, n) in enumerate(zip(firsts, lengths, strict=False), 1)
        ]
    first = int(document.raw.startswith("\ufeff"))  # An editor shows no byte-order mark.
    lines = [first, *(found.end() for found in re.finditer("\r\n?|\n", document.raw))]
    found = []
    for own, other in zip(starts, ends, strict=True):
        line = bisect_right(lines, own[0])
        found.append(Place(own[0], other[-1], line, own[0] - lines[line - 1] + 1))
    return found


def _rows(mark: Mark) -> range:
    return range(mark.spans[0].sentence, mark.spans[-1].sentence + 1)
