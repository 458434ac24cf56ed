"""Training on texts without labels: their own order is the lesson."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from coherence_eval import Document, Seen, track
from coherence_eval_plugins.engines.annotating.fitting import Input, Lesson, Schedule, fit
from coherence_eval_plugins.engines.annotating.network import Vocabulary
from coherence_eval_plugins.engines.annotating.notes import notes_on
from coherence_eval_plugins.engines.annotating.weights import Networks
from coherence_eval_plugins.engines.cohesion.features import Gist, pair_names
from coherence_eval_plugins.engines.cohesion.model import CLASSES, NAME, STRANGERS, gists

# Chosen on the dev splits of GUM, Wikinews and the other prose.
SCHEDULE = Schedule(width=96, epochs=4, rate=0.03, blind=0.25, numb=0.1)
_PASSAGE, _PASSAGES_IN_A_STEP = 12, 8
_FEWEST_USES, _SAMPLE_FOR_NAMES = 12, 150_000

Passage = Sequence[Gist]


def train(documents: Sequence[Document], model: str) -> Networks:
    passages = []
    for document in track(documents, "Analysing", len(documents)):
        own = gists(notes_on([document], model)[0])
        passages += [own[i : i + _PASSAGE] for i in range(0, len(own) - 1, _PASSAGE - 1)]
    vocabularies, lessons = lessons_of(passages)
    network = fit(lessons, vocabularies, CLASSES, SCHEDULE, "Learning what follows what")
    return Networks(NAME, {NAME: network}, Seen.of(documents))


def lessons_of(passages: Sequence[Passage]) -> tuple[dict[str, Vocabulary], list[Lesson]]:
    generator = random.Random(0)
    passages = generator.sample(passages, len(passages))
    sample = (
        pair_names(own[a], own[b])
        for own in passages[: _SAMPLE_FOR_NAMES // _PASSAGE // (1 + STRANGERS)]
        for a, b in _pairs(len(own), generator)
    )
    pair = Vocabulary.of(sample, _FEWEST_USES // 2)
    side = Vocabulary.of((each.names for own in passages for each in own), 2 * _FEWEST_USES)
    starts = range(0, len(passages), _PASSAGES_IN_A_STEP)
    lessons = [
        _lesson(passages[start : start + _PASSAGES_IN_A_STEP], side, pair, generator)
        for start in track(starts, "Pairing sentences", len(starts))
    ]
    return {"first": side, "second": side, "pair": pair}, lessons


def _pairs(size: int, generator: random.Random) -> Iterator[tuple[int, int]]:
    """Yield the neighbours, and some of the other pairs that a shuffle would bring together."""
    yield from ((row - 1, row) for row in range(1, size))
    others = [(a, b) for a in range(size) for b in range(size) if b not in (a, a + 1)]
    wanted = STRANGERS * (size - 1)
    yield from generator.sample(others * -(-wanted // len(others)), wanted)


def _lesson(
    passages: Sequence[Passage], side: Vocabulary, pair: Vocabulary, generator: random.Random
) -> Lesson:
    own: list[Gist] = []
    pairs: list[tuple[int, int]] = []
    for passage in passages:
        pairs += ((a + len(own), b + len(own)) for a, b in _pairs(len(passage), generator))
        own += passage
    firsts, seconds = np.array(pairs).T
    rows, vectors = side.rows(each.names for each in own), np.array([each.vector for each in own])
    meanings = np.array([each.meaning for each in own])
    inputs = {
        "first": Input(rows, firsts),
        "second": Input(rows, seconds),
        "first meaning": Input(vectors, firsts),
        "second meaning": Input(vectors, seconds),
        "pair": Input(pair.rows(pair_names(own[a], own[b]) for a, b in pairs)),
        "product": Input(meanings[firsts] * meanings[seconds]),
    }
    labels = [2 * (abs(b - a) > 1) + (b < a) for a, b in pairs]
    return Lesson.of_classes(inputs, labels, len(CLASSES))
