"""The parser's first step: the connectives of one sentence, which no order changes."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from coherence_eval_plugins.engines.parsing.arguments import Runs, arguments, runs
from coherence_eval_plugins.engines.parsing.classifier import NONE, Classifier, likeliest
from coherence_eval_plugins.engines.parsing.connectives import Candidate, Lexicon, features
from coherence_eval_plugins.engines.parsing.tree import Tree

WITHIN, ACROSS = "within", "across"

# Each costs a pass over its sentence. Prose has a few, and only a degenerate sentence has more.
MOST_CANDIDATES = 100


class Connective(NamedTuple):
    """`arg1` is None where it lies in an earlier sentence."""

    name: str
    sense: str
    confidence: float
    words: Runs
    arg1: Runs | None
    arg2: Runs


def find_connectives(
    tree: Tree, lexicon: Lexicon, use: Classifier, sense: Classifier
) -> list[Connective]:
    accepted = []
    for candidate in islice(lexicon.candidates(tree), MOST_CANDIDATES):
        names = features(tree, candidate)
        if (uses := use.predict(names)).get(NONE, 0) < 0.5:
            accepted.append((candidate, names, uses))
    found: list[Connective] = []
    taken: set[int] = set()
    for candidate, names, uses in sorted(accepted, key=lambda each: -len(each[0].places)):
        across = uses.get(ACROSS, 0) > uses.get(WITHIN, 0)
        arg1, arg2 = _arguments(tree, candidate, across)
        if arg2 and taken.isdisjoint(candidate.places):
            taken.update(candidate.places)
            chosen = choose_sense(sense.predict(with_scope(names, candidate, across)))
            words = runs(candidate.places)
            found.append(
                Connective(candidate.name, chosen, 1 - uses.get(NONE, 0), words, arg1, arg2)
            )
    return sorted(found, key=lambda each: each.words)


def _arguments(tree: Tree, candidate: Candidate, across: bool) -> tuple[Runs | None, Runs]:
    both = None if across else arguments(tree, candidate)
    return both or (None, runs(set(range(tree.size)).difference(candidate.places)))


def with_scope(names: list[str], candidate: Candidate, across: bool) -> list[str]:
    return [*names, f"across {across}", f"{candidate.name}: across {across}"]


def choose_sense(chances: Mapping[str, float], top: str | None = None) -> str:
    """Return the likeliest class, or `top`, with its level-2 sense if that is likelier than not."""
    tops: dict[str, float] = {}
    for sense, chance in chances.items():
        own = sense.partition(".")[0]
        tops[own] = tops.get(own, 0) + chance
    top = top or likeliest(tops)
    below = (sense for sense in chances if sense.startswith(f"{top}."))
    return next((sense for sense in below if chances[sense] > tops[top] / 2), top)
