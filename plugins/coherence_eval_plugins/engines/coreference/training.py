"""Training the resolver on documents with chains."""

from collections.abc import Iterator, Sequence

import numpy as np

from coherence_eval import CorpusError, Document, IntArray, track
from coherence_eval_plugins.engines.annotating.fitting import Input, Lesson, Schedule, fit
from coherence_eval_plugins.engines.annotating.network import Network, Vocabulary
from coherence_eval_plugins.engines.annotating.notes import Notes, notes_on
from coherence_eval_plugins.engines.coreference.mentions import traits_of
from coherence_eval_plugins.engines.coreference.pairs import CLASSES, options, pair_features
from coherence_eval_plugins.engines.coreference.phrases import Phrase
from coherence_eval_plugins.engines.coreference.resolver import Spotted, candidates, spot
from coherence_eval_plugins.support.heads import head_of

# Chosen on GUM's dev split.
SPOTTING = Schedule(width=32, epochs=4)
LINKING = Schedule(width=64, epochs=6, rate=0.03)
_FEWEST_USES = 5
_MENTIONS_IN_A_STEP = 100

Gold = dict[Phrase, int]
"""The number of each phrase's chain."""


def train(documents: Sequence[Document], model: str) -> dict[str, Network]:
    texts = [notes_on([each], model)[0] for each in track(documents, "Analysing", len(documents))]
    every = [[candidates(notes) for notes in text] for text in texts]
    gold = [list(_aligned(*each)) for each in zip(documents, texts, every, strict=True)]
    if not any(map(any, gold)):
        raise CorpusError("the training documents have no mention to learn from")
    names = Vocabulary.of((n for text in every for s in text for n in s.names), _FEWEST_USES)
    lessons = (_spotting(*each, names) for each in zip(every, gold, strict=True) if each[0])
    spotter = fit(lessons, {"own": names}, ("no", "yes"), SPOTTING, "Learning the mentions")
    lessons = (
        lesson
        for text, own in zip(texts, gold, strict=True)
        for lesson in _linking(text, [spot(notes, spotter) for notes in text], own, names)
    )
    sides = {"antecedent": names, "mention": names}
    return {
        "mentions": spotter,
        "links": fit(lessons, sides, CLASSES, LINKING, "Learning the links"),
    }


def _aligned(document: Document, text: Sequence[Notes], found: Sequence[Spotted]) -> list[Gold]:
    """Give each mention to the phrase with its head. Of several mentions, the closest gets it."""
    claims: list[list[tuple[int, Phrase, int]]] = [[] for _ in text]
    for number, chain in enumerate(document.chains or ()):
        for row, start, end, _ in chain.mentions:
            head = head_of(start, end, text[row].tree.heads, text[row].tree.labels)
            own = (each for each in found[row].phrases if each.head == head)
            misses = [(abs(each.start - start) + abs(each.end - end), each, number) for each in own]
            claims[row] += sorted(misses)[:1]
    return [{phrase: number for _, phrase, number in sorted(own, reverse=True)} for own in claims]


def _spotting(found: Sequence[Spotted], gold: Sequence[Gold], names: Vocabulary) -> Lesson:
    inputs = {
        "own": Input(names.rows(each for own in found for each in own.names)),
        "meaning": Input(np.concatenate([each.vectors for each in found])),
    }
    both = zip(found, gold, strict=True)
    return Lesson.of_classes(inputs, [p in right for own, right in both for p in own.phrases], 2)


def _linking(
    text: Sequence[Notes], found: Sequence[Spotted], gold: Sequence[Gold], names: Vocabulary
) -> Iterator[Lesson]:
    chains = np.array(
        [g.get(p, -1) for own, g in zip(found, gold, strict=True) for p in own.phrases]
    )
    if not len(chains):
        return
    traits = np.concatenate([traits_of(n, own.phrases) for n, own in zip(text, found, strict=True)])
    vectors = np.concatenate([each.vectors for each in found])
    named = names.rows(each for own in found for each in own.names)
    rows = np.repeat(np.arange(len(text)), [len(each.phrases) for each in found])
    mentions, antecedents, classes, starts = options(traits["key"], rows)
    right = (chains[mentions] == chains[antecedents]) & (chains[mentions] >= 0)
    right[starts] = False
    right[starts] = ~np.logical_or.reduceat(right, starts)

    def side(name: str, own: IntArray) -> dict[str, Input]:
        used, of = np.unique(own, return_inverse=True)
        return {name: Input(named[used], of), f"{name} meaning": Input(vectors[used], of)}

    bounds = np.append(starts, len(mentions))
    for first in range(0, len(starts), _MENTIONS_IN_A_STEP):
        own = starts[first : first + _MENTIONS_IN_A_STEP]
        part = slice(own[0], bounds[first + len(own)])
        pairs = pair_features(traits, vectors, rows, mentions[part], antecedents[part])
        inputs = side("antecedent", antecedents[part]) | side("mention", mentions[part])
        chosen = np.arange(pairs.shape[0]) * len(CLASSES) + classes[part]
        yield Lesson(inputs | {"pair": Input(pairs)}, chosen, own - own[0], right[part])
