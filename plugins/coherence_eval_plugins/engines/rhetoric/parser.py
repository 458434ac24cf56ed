"""Parsing documents: a tree within each sentence, and then one over the sentences' main clauses."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coherence_eval import FloatArray, Mark, Span
from coherence_eval_plugins.engines.annotating.network import Network, chances
from coherence_eval_plugins.engines.annotating.notes import Notes, Pair, once_a_pair, once_each
from coherence_eval_plugins.engines.annotating.weights import Networks
from coherence_eval_plugins.engines.cohesion.model import gists, shipped
from coherence_eval_plugins.engines.rhetoric.inputs import (
    BETWEEN_CLASSES,
    WITHIN_CLASSES,
    Bounds,
    pieces,
)
from coherence_eval_plugins.engines.rhetoric.trees import (
    AHEAD,
    FAR,
    REACH,
    attach_in_turn,
    best_tree,
)

_NEVER = -np.inf
_BETWEEN_PIECES = "joint-other_m"


class Inner(NamedTuple):
    """A sentence's main clause, and the relation, the clause and the head of each link in it."""

    main: int
    links: list[tuple[str, int, int]]


class Choice(NamedTuple):
    """A link's score as each option, and the relation that it would have."""

    scores: list[float]
    relation: str


class Sides(NamedTuple):
    """A sentence's terms as the one that depends and as the head, and its link far back."""

    dependent: FloatArray
    head: FloatArray
    far: Choice


class TreeParser:
    def __init__(self, weights: Networks) -> None:
        self.weights = weights

    def parse(
        self, texts: Sequence[Sequence[Notes]], clauses: Sequence[Sequence[Bounds]]
    ) -> Iterator[list[Mark]]:
        """A sentence that has no clause stays out of the tree."""
        rows = [[row for row, bounds in enumerate(own) if bounds] for own in clauses]
        kept = [[text[row] for row in own] for text, own in zip(texts, rows, strict=True)]
        for text, bounds, own, outer in zip(kept, clauses, rows, self._between(kept), strict=True):
            marks, mains = list[Mark](), list[Span]()
            for notes, row in zip(text, own, strict=True):
                spans = [Span(row, *each) for each in bounds[row]]
                if (key := (self.weights, bounds[row])) not in notes.found:
                    notes.found[key] = self._within(notes, bounds[row])
                main, links = notes.found[key]
                marks += (Mark(relation, (spans[a], spans[b])) for relation, a, b in links)
                mains.append(spans[main])
            yield marks + [Mark(relation, (mains[a], mains[b])) for relation, a, b in outer]

    def _within(self, notes: Notes, bounds: Bounds) -> Inner:
        if len(bounds) == 1:
            return Inner(0, [])
        network, mains, links = self.weights["within"], [], []
        for piece in pieces(notes, bounds):
            clause, head = piece.sides()
            own = network.vocabularies["clause"].rows(piece.own)
            total = network.term("clause", own)[clause] + network.term("head", own)[head]
            scores = network.scores(total + network.named("pair", piece.pairs))
            table = scores.reshape(len(piece.own), len(piece.own), -1)
            for a, b in enumerate(best_tree(np.log(chances(table[..., 0]) + 1e-9).tolist())):
                if a == b:
                    mains.append(piece.clauses[a])
                else:
                    relation = _relation(network, table[a, b], len(WITHIN_CLASSES))
                    links.append((relation, piece.clauses[a], piece.clauses[b]))
        return Inner(mains[0], links + [(_BETWEEN_PIECES, b, a) for a, b in pairwise(mains)])

    def _between(self, texts: Sequence[Sequence[Notes]]) -> Iterator[list[tuple[str, int, int]]]:
        steps = range(1, REACH + 1)
        pairs = [
            pair for text in texts for n in steps for pair in zip(text, text[n:], strict=False)
        ]
        found = iter(once_a_pair(pairs, (self.weights, "pairs"), self._choices))
        for text in texts:
            nothing = Choice([_NEVER] * len(BETWEEN_CLASSES), "")
            table = [[nothing] * FAR + [each.far] for each in self._sides(text)]
            for step, row in ((n, row) for n in steps for row in range(n, len(text))):
                table[row][step], ahead = next(found)
                if step == 1:
                    table[row - 1][AHEAD] = ahead
            scores = np.array([each.scores[n] for own in table for n, each in enumerate(own)])
            attached = attach_in_turn(chances(scores.reshape(-1, FAR + 1)))
            yield [
                (table[row][option].relation, row, head)
                for row, (option, head) in enumerate(attached)
                if head != row
            ]

    def _choices(self, pairs: Sequence[Pair]) -> Iterator[tuple[Choice, Choice]]:
        """Yield the link from the later sentence back to the earlier, and the one ahead."""
        network = self.weights["between"]
        states = np.array([each.state for each in shipped().bonds(pairs)], float)
        earlier, later = (self._sides(own) for own in zip(*pairs, strict=True))
        both = list(zip(earlier, later, strict=True))
        back = network.term("back", states) + [b.dependent + a.head for a, b in both]
        ahead = network.term("ahead", states) + [a.dependent + b.head for a, b in both]
        return zip(_read(network, back), _read(network, ahead), strict=True)

    def _sides(self, sentences: Sequence[Notes]) -> list[Sides]:
        def work(new: Sequence[Notes]) -> Iterator[Sides]:
            network = self.weights["between"]
            rows = network.vocabularies["sentence"].rows(each.names for each in gists(new))
            dependent = network.term("sentence", rows)
            return map(Sides, dependent, network.term("head", rows), _read(network, dependent))

        return once_each(sentences, (self.weights, "sides"), work)


def _read(network: Network, totals: FloatArray) -> Iterator[Choice]:
    scores, first = network.scores(totals).round(9), len(BETWEEN_CLASSES)
    relations = (network.classes[first + n] for n in scores[:, first:].argmax(axis=1).tolist())
    return map(Choice, scores[:, :first].tolist(), relations)


def _relation(network: Network, scores: FloatArray, first: int) -> str:
    return network.classes[first + int(scores[first:].argmax())]
