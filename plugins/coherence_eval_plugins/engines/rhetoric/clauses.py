"""Cutting a sentence into clauses. A network says of each word whether one starts there."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from coherence_eval import CorpusError, Document, track
from coherence_eval_plugins.engines.annotating.fitting import Input, Lesson, Schedule, fit
from coherence_eval_plugins.engines.annotating.network import Network, Vocabulary, chances
from coherence_eval_plugins.engines.annotating.notes import Notes, notes_on
from coherence_eval_plugins.engines.parsing.tree import VERBS, Tree
from coherence_eval_plugins.support.layers import CLAUSES

# Chosen on GUM's dev split.
SCHEDULE = Schedule(width=48, epochs=8)
_STARTS_ABOVE = 0.45
_FEWEST_USES = 5
_SIZES = (1, 2, 3, 5, 8, 14)

Bounds = list[tuple[int, int]]


def split(sentences: Sequence[Notes], network: Network) -> Iterator[Bounds]:
    """Yield where each clause of each sentence starts and ends."""
    for tree in (each.tree for each in sentences):
        starting = chances(network.scores(network.named("word", _features(tree))))[:, 1]
        starts = np.flatnonzero(starting > _STARTS_ABOVE) + 1
        yield list(pairwise([0, *starts.tolist(), tree.size]))


def train(documents: Sequence[Document], model: str) -> Network:
    examples = []
    for document in track(documents, "Analysing", len(documents)):
        starts = {mark.spans[0][:2] for mark in document.layer(CLAUSES.name) or ()}
        trees = [each.tree for each in notes_on([document], model)[0]]
        for first in range(0, len(trees), 10):
            own = list(enumerate(trees[first : first + 10], first))
            labels = [(row, word) in starts for row, tree in own for word in range(1, tree.size)]
            examples.append(([names for _, tree in own for names in _features(tree)], labels))
    if not any(any(labels) for _, labels in examples):
        raise CorpusError("no sentence of the training documents has two clauses to learn from")
    known = Vocabulary.of((names for own, _ in examples for names in own), _FEWEST_USES)
    lessons = (
        Lesson.of_classes({"word": Input(known.rows(own))}, labels, 2) for own, labels in examples
    )
    return fit(lessons, {"word": known}, ("no", "yes"), SCHEDULE, "Learning the clauses")


def _features(tree: Tree) -> Iterator[list[str]]:
    """Yield the features of the gap before each word but the first."""
    words, fine, labels, heads = tree.words, tree.fine_tags, tree.labels, tree.heads
    extents = tree.extents()
    # The highest word whose phrase starts, and ends, at each place.
    opening, closing = {}, {}
    for word in sorted(range(tree.size), key=lambda each: extents[each][1] - extents[each][0]):
        opening[extents[word][0]] = closing[extents[word][1]] = word
    quotes = 0
    for word in range(1, tree.size):
        quotes += words[word - 1] == '"'
        last, following = word - 1, tree.at(word + 1)
        past_mark = following if tree.tags[word] in ("PUNCT", "CCONJ") else word
        before_mark = tree.at(last - 1) if tree.tags[last] in ("PUNCT", "CCONJ") else last
        names = [
            *(f"word {step} {words[tree.at(word + step)]}" for step in (-2, -1, 0, 1)),
            *(f"tag {step} {fine[tree.at(word + step)]}" for step in (-2, -1, 0, 1, 2)),
            *(f"label {step} {labels[tree.at(word + step)]}" for step in (-1, 0, 1)),
            f"tags {fine[last]} {fine[word]} {fine[following]}",
            f"words {words[last]} {words[word]}",
            f"word and tag {words[word]} {fine[following]}",
            f"leans {heads[last] > last} {heads[word] > word} {labels[word]}",
            f"quoted {quotes % 2} {words[word] == chr(34)} {words[last] == chr(34)}",
            f"left {bisect_left(_SIZES, word)}",
            f"right {bisect_left(_SIZES, tree.size - word)}",
        ]
        for side, top in (
            ("opens", opening.get(word, word)),
            ("soon opens", opening.get(past_mark, past_mark)),
            ("closes", closing.get(before_mark, before_mark)),
        ):
            above, is_verb = heads[top], tree.tags[top] in VERBS
            size = bisect_left(_SIZES, extents[top][1] - extents[top][0] + 1)
            names += (
                f"{side} {labels[top]} {fine[top]} {above < top}",
                f"{side} {labels[top]} {is_verb} {tree.tags[above]} {labels[above]}",
                f"{side} {labels[top]} {is_verb} size {size}",
                f"{side} {labels[top]} {is_verb} under {words[above]}",
                f"{side} {labels[top]} at {words[word]}",
                *(f"{side} with {labels[c]} {fine[c]}" for c in tree.children[top][:6]),
            )
        yield names
