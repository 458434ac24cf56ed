"""Tidying annotated relations, whichever format they came in."""

from collections.abc import Iterable
from dataclasses import dataclass

from coherence_eval import Log, Relation, Span
from coherence_eval_plugins.readers.alignment import Alignment, Offsets
from coherence_eval_plugins.senses import OWN_TYPES, known_part

TYPES = {name.lower(): name for name in ("Explicit", "Implicit", "AltLex", "AltLexC", *OWN_TYPES)}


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
