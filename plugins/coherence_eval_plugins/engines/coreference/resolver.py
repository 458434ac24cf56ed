"""Resolving documents. Each mention takes the likeliest earlier one, or is new."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from coherence_eval import Chain, FloatArray, IntArray, Mention
from coherence_eval_plugins.engines.annotating.network import Network, best_in_groups, chances
from coherence_eval_plugins.engines.annotating.notes import Notes, once_each
from coherence_eval_plugins.engines.annotating.weights import Networks
from coherence_eval_plugins.engines.coreference.mentions import Traits, traits_of, vectors_of
from coherence_eval_plugins.engines.coreference.pairs import options, pair_features
from coherence_eval_plugins.engines.coreference.phrases import PERSONAL, Phrase, features, phrases
from coherence_eval_plugins.support.heads import head_of
from coherence_eval_plugins.support.word_vectors import Floats

# Chosen on GUM's dev split.
LEAST_CHANCE = 0.1
_ODDS_AGAINST_NEW = 1.0
_PAIRS_AT_ONCE = 20_000
_PLACES_AT_ONCE = 5000


class Found(NamedTuple):
    """A sentence's mentions. `terms` has each one's as an antecedent, and as what refers back."""

    spans: list[tuple[int, int, int]]
    texts: list[str]
    is_sure: list[bool]
    traits: Traits
    vectors: Floats
    terms: Floats


class Spotted(NamedTuple):
    phrases: list[Phrase]
    names: list[list[str]]
    vectors: Floats
    chances: FloatArray


def candidates(notes: Notes) -> Spotted:
    found = phrases(notes.tree)
    names = [list(features(notes.tree, each)) for each in found]
    return Spotted(found, names, vectors_of(notes, found), np.ones(len(found)))


def spot(notes: Notes, network: Network) -> Spotted:
    """Return the phrases that may be mentions, with the chance that each is."""
    found, names, vectors, _ = candidates(notes)
    own = chances(network.scores(network.named("own", names) + network.term("meaning", vectors)))
    kept = np.flatnonzero(own[:, 1] > LEAST_CHANCE)
    return Spotted([found[i] for i in kept], [names[i] for i in kept], vectors[kept], own[kept, 1])


class Resolver:
    def __init__(self, weights: Networks) -> None:
        self.weights = weights

    def resolve(
        self, texts: Iterable[Sequence[Notes]], *, pronouns_only: bool
    ) -> Iterator[tuple[Chain, ...]]:
        # The orders of one document come in a run, and share the scores of their pairs.
        for _, run in groupby(texts, lambda text: sorted(each.serial for each in text)):
            orders = list(run)
            step = max(1, _PLACES_AT_ONCE // max(1, len(orders[0])))
            for start in range(0, len(orders), step):
                yield from self._orders(orders[start : start + step], pronouns_only)

    def _orders(
        self, orders: Sequence[Sequence[Notes]], pronouns_only: bool
    ) -> Iterator[tuple[Chain, ...]]:
        own = once_each(orders[0], self.weights, lambda new: map(self._find, new))
        sizes = np.array([len(each.spans) for each in own], np.int64)
        if not sizes.any():
            yield from [()] * len(orders)
            return
        traits = np.concatenate([each.traits for each in own])
        firsts, count = sizes.cumsum() - sizes, len(traits)
        places = _places(orders)
        rows = [np.repeat(np.arange(len(own)), sizes[each]) for each in places]
        # Each order's mentions, by their numbers in the first order.
        numbers = [
            np.arange(count) + (firsts[each] - sizes[each].cumsum() + sizes[each])[row]
            for each, row in zip(places, rows, strict=True)
        ]
        choices = [options(traits["key"][n], row) for n, row in zip(numbers, rows, strict=True)]
        pairs = [
            n[c.mentions] * count + n[c.antecedents] for n, c in zip(numbers, choices, strict=True)
        ]
        different, which = np.unique(np.concatenate(pairs), return_inverse=True)
        scores = self._scores(own, traits, rows[0], *np.divmod(different, count))
        is_pronoun = traits["kind"] < len(PERSONAL)
        spans, texts, is_sure = (list(chain(*each)) for each in list(zip(*own, strict=True))[:3])
        split = np.split(which, np.cumsum(list(map(len, pairs)))[:-1])
        for number, row, choice, pair in zip(numbers, rows, choices, split, strict=True):
            values = scores[pair, choice.classes]
            values[choice.starts] -= _ODDS_AGAINST_NEW
            chosen = choice.antecedents[best_in_groups(values, choice.starts)]
            if pronouns_only:
                chosen = np.where(is_pronoun[number], chosen, np.arange(count))
            groups: dict[int, list[Mention]] = {}
            roots, listed = _roots(chosen), number.tolist()
            for root, each, sentence in zip(roots, listed, row.tolist(), strict=True):
                groups.setdefault(listed[root], []).append(Mention(sentence, *spans[each]))
            yield tuple(
                Chain(texts[first], tuple(sorted(mentions)))
                for first, mentions in groups.items()
                if len(mentions) > 1 or (is_sure[first] and not pronouns_only)
            )

    def _find(self, notes: Notes) -> Found:
        found, names, vectors, sure = spot(notes, self.weights["mentions"])
        network = self.weights["links"]
        rows = network.vocabularies["antecedent"].rows(names)
        terms = [
            network.term(side, rows) + network.term(f"{side} meaning", vectors)
            for side in ("antecedent", "mention")
        ]
        return Found(
            [(a, b, head_of(a, b, notes.heads, notes.labels)) for a, b, *_ in found],
            [" ".join(notes.words[each.start : each.end]) for each in found],
            (sure > 0.5).tolist(),
            traits_of(notes, found),
            vectors,
            np.stack(terms, axis=1).astype(np.float32),
        )

    def _scores(
        self,
        own: Sequence[Found],
        traits: Traits,
        rows: IntArray,
        mentions: IntArray,
        antecedents: IntArray,
    ) -> FloatArray:
        network = self.weights["links"]
        vectors = np.concatenate([each.vectors for each in own])
        terms = np.concatenate([each.terms for each in own])
        scores = []
        for start in range(0, len(mentions), _PAIRS_AT_ONCE):
            later, earlier = (
                each[start : start + _PAIRS_AT_ONCE] for each in (mentions, antecedents)
            )
            total = network.term("pair", pair_features(traits, vectors, rows, later, earlier))
            total += terms[earlier, 0] + terms[later, 1]
            scores.append(network.scores(total))
        return np.concatenate(scores)


def _places(orders: Sequence[Sequence[Notes]]) -> list[IntArray]:
    """Return each order as places in the first. A sentence that stands twice has two places."""
    ranked = [np.argsort([each.serial for each in order], kind="stable") for order in orders]
    return [ranked[0][each.argsort()] for each in ranked]


def _roots(antecedents: IntArray) -> list[int]:
    roots: list[int] = antecedents.tolist()
    for mention, antecedent in enumerate(roots):
        roots[mention] = roots[antecedent]
    return roots
