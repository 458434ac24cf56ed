"""Parsing documents. Each sentence, and each ordered pair of them, is worked on once."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from coherence_eval import Document, Relation, Sentence, Span
from coherence_eval_plugins.engines.parsing.arguments import Runs
from coherence_eval_plugins.engines.parsing.classifier import likeliest
from coherence_eval_plugins.engines.parsing.neighbours import Profile, order_features, pair_features
from coherence_eval_plugins.engines.parsing.tree import Tree
from coherence_eval_plugins.engines.parsing.weights import NEXT, NONE, Weights
from coherence_eval_plugins.engines.parsing.within import Connective, choose_sense, find_connectives
from coherence_eval_plugins.support.senses import OWN_TYPES
from coherence_eval_plugins.support.spacy_models import analyse

_FARTHEST_ARG1 = 3
_SERIALS = count()

# Chosen on GDTB's dev split, and by cross-validation on the Accidents training texts.
_ODDS_OF_A_RELATION = 1.1
_SENSE_ABOVE, _ENTREL_ABOVE = 0.55, 0.4


class Neighbours(NamedTuple):
    """The likeliest relation between two sentences, with its chance and that of there being none.

    `follows` is the chance that the second was written to follow the first.
    """

    sense: str
    chance: float
    none: float
    follows: float

    def is_there(self, signalled: bool) -> bool:
        """Weigh the odds of a relation, which were learnt on neighbours, by those of being such."""
        chance = 1 - self.none if signalled else self.chance
        return chance * self.follows > _ODDS_OF_A_RELATION * self.none * (1 - self.follows)

    def filler(self) -> tuple[str, float]:
        """Return the sense that fills a gap, and its confidence.

        GDTB leaves a gap at most paragraph breaks, however well the one sentence follows the other.
        """
        if self.follows > _SENSE_ABOVE:
            return "Expansion" if self.sense in OWN_TYPES else self.sense, self.follows
        if self.follows > _ENTREL_ABOVE:
            return "EntRel", self.follows
        return "NoRel", 1 - self.follows


class Analysis:
    """What the parser makes of one sentence. `links` holds those from the sentences before it."""

    def __init__(self, sentence: Sentence, weights: Weights) -> None:
        tree = Tree(sentence)
        self.serial, self.size = next(_SERIALS), tree.size
        self.connectives = find_connectives(tree, weights.lexicon, weights.use, weights.sense)
        self.profile = Profile(tree, [each.name for each in self.connectives if not each.arg1])
        sides = self.profile.as_first(), self.profile.as_second()
        self.link = [weights.link.evidence(names) for names in sides]
        self.link_sense = [weights.link_sense.evidence(names) for names in sides]
        self.links: dict[int, Neighbours] = {}


class Parser:
    def __init__(self, weights: Weights, model: str) -> None:
        self.weights, self._model = weights, model
        # A reading lasts as long as its sentence: through all orders and models, and no longer.
        self._readings: WeakKeyDictionary[Sentence, Analysis] = WeakKeyDictionary()

    def parse(
        self, documents: Sequence[Document], fill_gaps: bool
    ) -> Iterator[tuple[Relation, ...]]:
        for own in self._read(documents):
            found = (each for row in range(len(own)) for each in self._ending(own, row, fill_gaps))
            yield tuple(sorted(found, key=lambda each: (each.arg2, each.arg1, each.connective)))

    def follows(self, document: Document) -> list[float]:
        (own,) = self._read([document])
        return [self._link(first, second).follows for first, second in pairwise(own)]

    def _read(self, documents: Sequence[Document]) -> Iterator[list[Analysis]]:
        sentences = {id(each): each for document in documents for each in document.sentences}
        known = {each: self._readings.get(each) for each in sentences.values()}
        new = [each for each, reading in known.items() if reading is None]
        for sentence, analysed in zip(new, analyse(new, self._model), strict=True):
            known[sentence] = self._readings[sentence] = Analysis(analysed, self.weights)
        readings = {key: reading for key, each in sentences.items() if (reading := known[each])}
        return ([readings[id(each)] for each in document.sentences] for document in documents)

    def _link(self, first: Analysis, second: Analysis) -> Neighbours:
        if first.serial not in second.links:
            link, senses = self.weights.link, self.weights.link_sense
            names = pair_features(first.profile, second.profile)
            chances = link.chances(first.link[0] + second.link[1] + link.evidence(names))
            none = chances.pop(NONE, 0)
            top = likeliest(chances) if chances else "NoRel"
            evidence = first.link_sense[0] + second.link_sense[1] + senses.evidence(names)
            second.links[first.serial] = Neighbours(
                choose_sense(senses.chances(evidence), top),
                chances.get(top, 0),
                none,
                self.weights.follows.predict(
                    names + order_features(first.profile, second.profile)
                ).get(NEXT, 0),
            )
        return second.links[first.serial]

    def _ending(self, text: Sequence[Analysis], row: int, fill_gaps: bool) -> Iterator[Relation]:
        """Yield the relations whose Arg2 lies in this row."""
        own = text[row]
        for each in own.connectives:
            if each.arg1:
                yield _explicit(each, row, _spans(row, each.arg1))
        if not row:
            return  # A connective that points back has nothing to point to.
        link = self._link(text[row - 1], own)
        pointing = [each for each in own.connectives if not each.arg1]
        related = link.is_there(signalled=bool(pointing))
        for each in pointing:
            earlier = row - 1 if related else self._farther_back(text, row)
            yield _explicit(each, row, _whole(text, earlier))
        if related and (link.sense == "Hypophora" or not pointing):
            yield _between(text, row, link.sense, 1 - link.none)
        elif fill_gaps and not related and not (pointing and row == 1):
            yield _between(text, row, *link.filler())

    def _farther_back(self, text: Sequence[Analysis], row: int) -> int:
        earlier = range(row - 2, max(-1, row - 1 - _FARTHEST_ARG1), -1)
        return max(earlier, key=lambda each: self._link(text[each], text[row]).follows, default=0)


def _explicit(connective: Connective, row: int, arg1: tuple[Span, ...]) -> Relation:
    return Relation(
        type="Explicit",
        senses=(connective.sense,),
        arg1=arg1,
        arg2=_spans(row, connective.arg2),
        connective=_spans(row, connective.words),
        confidence=connective.confidence,
    )


def _between(text: Sequence[Analysis], row: int, sense: str, confidence: float) -> Relation:
    return Relation(
        type=sense if sense in OWN_TYPES else "Implicit",
        senses=(sense,),
        arg1=_whole(text, row - 1),
        arg2=_whole(text, row),
        confidence=confidence,
    )


def _whole(text: Sequence[Analysis], row: int) -> tuple[Span, ...]:
    return (Span(row, 0, text[row].size),)


def _spans(row: int, runs: Runs) -> tuple[Span, ...]:
    return tuple(Span(row, start, end) for start, end in runs)
