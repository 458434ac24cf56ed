"""The two arguments of a connective within its sentence, from the dependency tree."""

from collections.abc import Iterable
from itertools import groupby

from coherence_eval_plugins.engines.parsing.connectives import Candidate, joined_word, top_word
from coherence_eval_plugins.engines.parsing.tree import VERBS, Tree

Runs = tuple[tuple[int, int], ...]


def arguments(tree: Tree, candidate: Candidate) -> tuple[Runs, Runs] | None:
    """Return Arg1 and Arg2, the clause that the connective brings in, or None if one is empty."""
    start, everything = candidate.places[0], set(range(tree.size))
    top = top_word(tree, candidate)
    joined = joined_word(tree, top)
    if tree.heads[joined] == top and tree.tags[joined] not in VERBS and len(candidate.places) > 1:
        joined = tree.heads[top]  # The object is part of the connective, as in "for example".
    clause = tree.heads[joined]
    while clause >= 0 and tree.tags[clause] not in VERBS:
        clause = tree.heads[clause]
    second = tree.below(joined) if joined >= 0 else everything
    first = (tree.below(clause) if clause >= 0 else everything) - second
    if tree.labels[joined] == "conj":
        first = {word for word in first if word < min(second)}
    comma = next((i for i in range(candidate.end + 1, tree.size) if tree.words[i] == ","), start)
    guesses = [
        (set(range(start)), set(range(start, tree.size))),
        (set(range(comma, tree.size)), set(range(comma))),
    ]
    if tree.labels[top] != "cc" or joined != tree.heads[top]:
        guesses.insert(0, (first, second))
    for both in guesses:
        one, two = (_trimmed(tree, own.difference(candidate.places)) for own in both)
        if one and two:
            return one, two
    return None


def _trimmed(tree: Tree, places: Iterable[int]) -> Runs:
    """Leave out the runs of nothing but punctuation and conjunctions."""
    return tuple(
        (start, end)
        for start, end in runs(places)
        if not {"PUNCT", "CCONJ"}.issuperset(tree.tags[start:end])
    )


def runs(places: Iterable[int]) -> Runs:
    """Return the start and end of each run of neighbouring places."""
    groups = groupby(enumerate(sorted(places)), lambda each: each[1] - each[0])
    return tuple((own[0][1], own[-1][1] + 1) for own in (list(group) for _, group in groups))
