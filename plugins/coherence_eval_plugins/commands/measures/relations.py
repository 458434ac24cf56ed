"""How far a parser's relations agree with a corpus's."""

from collections.abc import Iterable, Iterator, Sequence

from coherence_eval import Document, Relation, Span
from coherence_eval_plugins.commands.measures.measure import Measure, matches, means


def compare(gold: Iterable[Document], parsed: Iterable[Document]) -> list[Measure]:
    """Compare the same documents. A relation with several senses is met by any of them."""
    pairs = zip(gold, parsed, strict=True)
    return means(_NAMES, (t for both in pairs for t in (*_connectives(*both), *_neighbours(*both))))


_NAMES = (
    "connective precision",
    "connective recall",
    "connective F1",
    "explicit sense, level 1",
    "explicit sense, level 2",
    "Arg1 word F1",
    "Arg2 word F1",
    "neighbours, 8 classes",
    "neighbours, always none",
)


def _connectives(gold: Document, parsed: Document) -> Iterator[tuple[str, float]]:
    """A connective is right if all its words are. Senses and arguments count where it is."""
    wanted, found = _explicit(gold), _explicit(parsed)
    yield from matches("connective", wanted.keys(), found.keys())
    for words in (words for words in wanted if words in found):
        right, own_relation = wanted[words], found[words][0]
        for level in (1, 2):
            yield f"explicit sense, level {level}", _agrees(own_relation, right, level)
        yield "Arg1 word F1", _overlap(own_relation.arg1, right[0].arg1)
        yield "Arg2 word F1", _overlap(own_relation.arg2, right[0].arg2)


def _neighbours(gold: Document, parsed: Document) -> Iterator[tuple[str, float]]:
    for right, own in zip(gold.relations_between(), parsed.relations_between(), strict=True):
        yield "neighbours, 8 classes", _agrees(own[0], right[:1], 1) if own else not right
        yield "neighbours, always none", not right


def _explicit(document: Document) -> dict[frozenset[tuple[int, int]], list[Relation]]:
    found: dict[frozenset[tuple[int, int]], list[Relation]] = {}
    for relation in document.relations or ():
        if relation.type == "Explicit" and relation.connective:
            found.setdefault(_words(relation.connective), []).append(relation)
    return found


def _agrees(relation: Relation, right: Sequence[Relation], level: int) -> bool:
    own = relation.senses[0].split(".")[:level]
    return any(sense.split(".")[:level] == own for each in right for sense in each.senses)


def _words(spans: Iterable[Span]) -> frozenset[tuple[int, int]]:
    return frozenset((row, word) for row, start, end in spans for word in range(start, end))


def _overlap(first: Iterable[Span], second: Iterable[Span]) -> float:
    a, b = _words(first), _words(second)
    return 2 * len(a & b) / (len(a) + len(b))
