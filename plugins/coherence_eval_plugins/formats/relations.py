"""Reading and tidying annotated relations, whichever format they came in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from coherence_eval import CorpusError, Log, Relation, Span, suggest
from coherence_eval_plugins.formats.alignment import Alignment, Offsets
from coherence_eval_plugins.support.senses import OWN_TYPES, known_part

_SURELY_SHIFTED = 10
_PIECE = re.compile(r"\s*(\d{1,15})\s*\.\.\s*(\d{1,15})\s*")
_TYPES = {name.lower(): name for name in ("Explicit", "Implicit", "AltLex", "AltLexC", *OWN_TYPES)}


@dataclass(slots=True, kw_only=True)
class RawRelation:
    """A relation as a file has it. `place` is its `file:line`."""

    place: str
    type: str
    senses: Iterable[str]
    arg1: Offsets
    arg2: Offsets
    connective: Offsets


def tidy_relations(
    rows: Iterable[RawRelation], alignment: Alignment, log: Log
) -> tuple[Relation, ...]:
    """Return the usable relations in text order, and count the others."""
    # A repeated row is how GDTB gives a relation its second sense.
    merged: dict[tuple[tuple[Span, ...], tuple[Span, ...], tuple[Span, ...], str], list[str]] = {}
    rows = list(rows)
    _check_fit(rows, alignment, log)
    for row in rows:
        arg1, arg2 = alignment.spans(row.arg1), alignment.spans(row.arg2)
        if not (arg1 and arg2):
            log.skip("relation", "an argument is empty", row.place)
        elif senses := _senses(row, log):
            key = (arg2, arg1, alignment.spans(row.connective), row.type)
            merged.setdefault(key, []).extend(senses)
    return tuple(
        Relation(
            type=kind, senses=tuple(dict.fromkeys(senses)), arg1=arg1, arg2=arg2, connective=words
        )
        for (arg2, arg1, words, kind), senses in sorted(merged.items())
    )


def _check_fit(rows: list[RawRelation], alignment: Alignment, log: Log) -> None:
    """Notice a raw text that was edited or decoded differently, which shifts every offset."""
    misfits = [
        row.place for row in rows if any(map(alignment.cuts_a_word, chain(*row.arg1, *row.arg2)))
    ]
    if 3 * len(misfits) <= len(rows):
        return
    problem = (
        f"{len(misfits)} of a document's {len(rows)} relations, such as {misfits[0]}, have an "
        "argument that starts or ends inside a word; check that the raw text is unedited, and "
        "read in the right `encoding`"
    )
    if len(misfits) >= _SURELY_SHIFTED:
        raise CorpusError(problem)
    log.warn(problem)


def _senses(row: RawRelation, log: Log) -> list[str]:
    if row.type in OWN_TYPES:
        return [row.type]
    labels = [label.strip() for label in row.senses if label.strip() not in ("", "_")]
    senses = []
    for label in labels:
        sense, whole = known_part(label)
        if sense is None:
            log.skip("sense", f"unknown sense {label!r}", row.place)
        else:
            senses.append(sense)
            if not whole:
                log.skip("sense subtype", f"unknown sense {label!r}, kept as {sense}", row.place)
    if not senses:
        log.skip("relation", "no known sense", row.place)
    return senses


def parse_type(field: str) -> str:
    name = field.strip()
    if name.lower() not in _TYPES:
        raise ValueError(f"unknown relation type {name[:40]!r}; {suggest(name, _TYPES.values())}")
    return _TYPES[name.lower()]


def parse_offsets(field: str, text_length: int) -> Offsets:
    """Parse a list of spans such as `4..9;30..52`, or raise `ValueError`."""
    pieces = []
    for piece in field.split(";"):
        if piece.strip() in ("", "_"):
            continue
        match = _PIECE.fullmatch(piece)
        if not match or (start := int(match[1])) > (end := int(match[2])):
            raise ValueError(f"{piece[:40]!r} is not a span of the form start..end")
        if end > text_length:
            raise ValueError(
                f"the span {piece} lies outside the raw text, which has {text_length:,} characters"
            )
        pieces.append((start, end))
    return tuple(pieces)
