"""The units of a tree, as every format comes to them, and the layers that they make."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from coherence_eval import Log, Mark, Sentence, Span
from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.relation_names import SAME_UNIT, known_name
from coherence_eval_plugins.support.layers import CLAUSES, RST

Place = tuple[int, int]
"""A sentence, and a word in it."""

Layers = dict[Any, tuple[Mark, ...]]

_make: Any = tuple.__new__  # A named tuple's own constructor takes twice as long.


class Unit(NamedTuple):
    """`head` is the id of the unit that this one depends on, and None for a root."""

    id: str
    relation: str
    head: str | None
    line: int


def check_numbers(units: Sequence[Unit], path: Path) -> None:
    """Refuse a gap, in a format that numbers its units in the order of the text."""
    for before, unit in pairwise(units):
        if int(unit.id) != int(before.id) + 1:
            problem = f"unit {unit.id} follows unit {before.id}; is a unit missing or repeated?"
            raise fault(path, unit.line, problem)


def check_heads(units: Sequence[Unit], path: Path, noun: str = "unit") -> None:
    """Refuse an id that is given twice, a head that is missing, and a cycle."""
    by_id: dict[str, Unit] = {}
    for unit in units:
        if by_id.setdefault(unit.id, unit) is not unit:
            raise fault(path, unit.line, f"{noun} {unit.id} is also on line {by_id[unit.id].line}")
    reached_from: dict[str, Unit] = {}
    for first in units:
        unit = first
        while unit.head is not None and unit.id not in reached_from:
            reached_from[unit.id] = first
            if unit.head not in by_id:
                problem = f"{noun} {unit.id} depends on {noun} {unit.head}, which is missing"
                raise fault(path, unit.line, problem)
            unit = by_id[unit.head]
            if reached_from.get(unit.id) is first:
                problem = f"the tree has a cycle: {noun} {unit.id} depends on itself"
                through = "" if unit.head == unit.id else f", through {noun} {unit.head}"
                raise fault(path, unit.line, problem + through)


def clause_layer(starts: Iterable[Place], sentences: Sequence[Sentence]) -> Layers:
    """Return the clauses that begin at these places, and at the start of each sentence."""
    return {CLAUSES: _clauses(_spans(starts, sentences))}


def tree_layers(
    units: Sequence[Unit],
    starts: Sequence[Place],
    sentences: Sequence[Sentence],
    path: Path,
    log: Log,
) -> Layers:
    """Return the clauses and links of checked units, the first of which starts the text.

    A shuffle parts sentences, so a unit that runs over a sentence end becomes a clause in each
    sentence. The first has the unit's links, and each other hangs on the one before it.
    """
    spans = _spans(starts, sentences)
    starting = set(starts)
    firsts = [span for span in spans if span[:2] in starting]
    by_id = {unit.id: span for unit, span in zip(units, firsts, strict=True)}
    links = [
        _make(Mark, (known_name(each.relation) or _unknown(each, path, log), (span, by_id[head])))
        for each, span in zip(units, firsts, strict=True)
        if (head := each.head) is not None
    ]
    if len(firsts) < len(spans):
        for before, span in pairwise(spans):
            if span[:2] not in starting:
                where = f"{path.name}:{units[bisect(firsts, span) - 1].line}"
                log.skip("whole unit", "it runs over a sentence end, and is kept in pieces", where)
                links.append(Mark(SAME_UNIT, (span, before)))
        links.sort(key=lambda each: each.spans)
    return {CLAUSES: _clauses(spans), RST: tuple(links)}


def _spans(starts: Iterable[Place], sentences: Sequence[Sentence]) -> list[Span]:
    places = sorted(dict.fromkeys([*starts, *((row, 0) for row in range(len(sentences) + 1))]))
    return [
        _make(Span, (row, start, end or len(sentences[row].words)))
        for (row, start), (_, end) in pairwise(places)
    ]


def _clauses(spans: Iterable[Span]) -> tuple[Mark, ...]:
    return tuple([_make(Mark, ("clause", (span,))) for span in spans])


def _unknown(unit: Unit, path: Path, log: Log) -> str:
    reason = f"unknown relation {unit.relation!r}, kept as it is written"
    log.skip("relation name", reason, f"{path.name}:{unit.line}")
    return unit.relation
