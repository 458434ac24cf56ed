"""How far an annotator's clauses and rhetorical trees agree with a corpus's."""

from collections.abc import Iterator, Sequence

from coherence_eval import Document, Span
from coherence_eval_plugins.commands.measures.measure import Measure, matches, means
from coherence_eval_plugins.support.layers import CLAUSES, MULTINUCLEAR, RST

_STARTS = "clause starts within sentences"
_HEAD, _CLASS, _RELATION, _BASELINE = _OF_TREES = (
    "head",
    "head and class of relation",
    "head and relation",
    "head, always the clause before",
)


def compare_clauses(gold: Sequence[Document], parsed: Sequence[Document]) -> list[Measure]:
    """A sentence's first word starts a clause in any case, and so does not count."""

    def starts(document: Document) -> set[tuple[int, int]]:
        return {(row, start) for row, start, _ in _clauses(document) if start}

    both = zip(map(starts, gold), map(starts, parsed), strict=True)
    names = (f"{_STARTS}, {each}" for each in ("precision", "recall", "F1"))
    return means(names, (trial for each in both for trial in matches(f"{_STARTS},", *each)))


def compare_trees(gold: Sequence[Document], parsed: Sequence[Document]) -> list[Measure]:
    """Both sides have the corpus's clauses. The root is right if it is found to be the root."""
    pairs = zip(gold, parsed, strict=True)
    return means(_OF_TREES, (trial for both in pairs for trial in _attachments(*both)))


def _attachments(gold: Document, parsed: Document) -> Iterator[tuple[str, bool]]:
    right, found = (
        {spans[0]: (label, spans[-1]) for label, spans in each.layer(RST.name) or ()}
        for each in (gold, parsed)
    )
    clauses = _clauses(gold)
    for before, clause in zip([None, *clauses], clauses, strict=False):
        (relation, head), (own, own_head) = (
            each.get(clause, ("", None)) for each in (right, found)
        )
        yield _HEAD, own_head == head
        yield _CLASS, own_head == head and _class(own) == _class(relation)
        yield _RELATION, own_head == head and own == relation
        yield _BASELINE, before == head


def _class(relation: str) -> str:
    return relation.removesuffix(MULTINUCLEAR).partition("-")[0]


def _clauses(document: Document) -> list[Span]:
    return [mark.spans[0] for mark in document.layer(CLAUSES.name) or ()]
