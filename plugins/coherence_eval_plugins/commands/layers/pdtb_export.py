"""Writing a document's relations in the format of the PDTB-3 annotator."""

import re
from collections.abc import Sequence
from itertools import pairwise

from coherence_eval import Document, Relation, Span, word_offsets

_TYPE, _CONNECTIVE, _ARG1, _ARG2 = 0, 1, 14, 20
_SENSES = (8, 9, 11, 12)
_COLUMNS = 34

Offsets = Sequence[Sequence[tuple[int, int]]]


def as_pdtb3(document: Document) -> tuple[str, str]:
    """Return the raw text and its annotation file.

    Only white space differs from a plain text as it was given: lines end where sentences do, so
    that a reader finds the same ones.
    """
    raw = re.sub("\r\n?", "\n", (document.raw or "").removeprefix("\ufeff"))
    prose = "\n".join(sentence.text for sentence in document.sentences)
    if "".join(raw.split()) != "".join(prose.split()):
        raw = prose  # The reader took out markup.
    offsets = word_offsets(document.sentences, raw)
    characters = list(raw)
    for words in offsets:
        start, end = words[0][0], words[-1][1]
        characters[start:end] = (" " if each.isspace() else each for each in raw[start:end])
    for first, second in pairwise(offsets):
        end, start = first[-1][1], second[0][0]
        if end < start and "\n" not in raw[end:start]:
            characters[start - 1] = "\n"
    rows = (_row(relation, offsets) for relation in document.relations or ())
    return "".join(characters), "".join(rows)


def _row(relation: Relation, offsets: Offsets) -> str:
    def place(spans: Sequence[Span]) -> str:
        return ";".join(f"{offsets[row][a][0]}..{offsets[row][b - 1][1]}" for row, a, b in spans)

    cells = {
        _TYPE: relation.type,
        _CONNECTIVE: place(relation.connective),
        _ARG1: place(relation.arg1),
        _ARG2: place(relation.arg2),
    }
    senses = (sense for sense in relation.senses if sense != relation.type)
    cells |= dict(zip(_SENSES, senses, strict=False))
    return "|".join(cells.get(column, "") for column in range(_COLUMNS)) + "\n"
