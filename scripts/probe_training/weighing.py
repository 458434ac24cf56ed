"""Setting what each fault costs, from damage that the detectors never saw and from ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from coherence_eval import FloatArray
from coherence_eval_plugins.engines.probe.assessing import evidence
from coherence_eval_plugins.engines.probe.fitting import (
    PRICES,
    PULLS,
    Judgements,
    fit_weights,
    rated_pairs,
)
from coherence_eval_plugins.engines.probe.heads import Detectors, Measures, Scale
from probe_training.corpora import rows, sentences
from probe_training.detectors import Studied
from probe_training.store import Store

RATED = {"hanna": 400, "summeval-op": None, "lmvlm": 120}
"""The rated sets, and how many rows of each train split are used."""

_PRIOR_PRICES = (0.1, 0.35, 0.5)  # By knot.
_SENTENCES_IN_A_TEXT = 4
_LEVEL = 0.3
_SOUND_PASSAGES_MARKED = 0.25
_FAULTY_SHARE = 0.1  # Of sentences, as a finding's confidence assumes.


class Tried(NamedTuple):
    """A held-out passage, its damaged copies at full length, and their faulty sentences' rows."""

    genre: str
    sound: Measures
    damaged: list[Measures]
    faulty: list[list[int]]


def try_out(studied: Studied, detectors: Detectors) -> Tried:
    sound, *versions = (each.measures(detectors) for each in studied.readings)
    start = int(not studied.lesson.opens)  # That first sentence was never meant to open a text.

    def whole(own: Measures) -> Measures:
        parts: Any = zip(own, sound, strict=True)
        return Measures(*(np.concatenate([a, b[len(a) :]])[start:] for a, b in parts))

    faulty = [
        [row for row, kind in enumerate(faults, len(text) - len(faults) - start) if kind]
        for text, faults in studied.lesson.versions
    ]
    return Tried(studied.lesson.genre, whole(sound), list(map(whole, versions)), faulty)


def damage_judgements(tried: Sequence[Tried]) -> Iterator[Judgements]:
    """Users compare versions of one text, and also different texts."""
    damaged = [each for own in tried for each in own.damaged]
    summaries = np.array([each.summary() for each in [*(own.sound for own in tried), *damaged]])
    owners = np.repeat(np.arange(len(tried)), [len(each.damaged) for each in tried])
    copies = len(tried) + np.arange(len(damaged))
    yield Judgements(summaries, np.column_stack([owners, copies]))
    strangers = np.random.default_rng(0).integers(len(tried), size=10 * len(copies))
    yield Judgements(summaries, np.column_stack([strangers, np.tile(copies, 10)]))


def sentence_judgements(tried: Sequence[Tried]) -> Judgements:
    """For findings, a faulty sentence must cost more than a sound passage's dearest one."""

    def dearest(measures: Measures, rows: Sequence[int] | slice) -> FloatArray:
        pressures = measures.pressures()[rows].reshape(-1, PRICES)
        own = pressures[pressures.sum(axis=1).argmax()] / _SENTENCES_IN_A_TEXT
        return np.append(-own, np.zeros(measures.traits.shape[1]))

    sound = [dearest(each.sound, slice(None)) for each in tried]
    faulty = [
        dearest(*own) for each in tried for own in zip(each.damaged, each.faulty, strict=True)
    ]
    pairs = np.argwhere(np.ones((len(sound), len(faulty)))) + np.array([0, len(sound)])
    return Judgements(np.array([*sound, *faulty]), pairs[::5])


def rated_texts(data: Path, name: str, split: str) -> list[tuple[list[str], float, Any]]:
    """Return each text's sentences, rating and group. A pair is a group of two."""
    own = [each for each in rows(data / "rated" / f"{name}.jsonl") if each["split"] == split]
    found = []
    for row in Random(0).sample(own, RATED[name]) if RATED[name] else own:
        if "rating" in row:
            found.append((sentences(row["text"]), row["rating"], None))
        else:
            found += [(sentences(row[side]), -n, row["id"]) for n, side in enumerate(_SIDES)]
    return [each for each in found if len(each[0]) > 1]


_SIDES = ("better", "worse")


def rated_judgements(
    texts: Sequence[tuple[list[str], float, Any]], store: Store, detectors: Detectors
) -> Judgements:
    own, ratings, groups = zip(*texts, strict=True)
    summaries = [store.reading(each).measures(detectors).summary() for each in own]
    return Judgements(np.array(summaries), rated_pairs(ratings, groups))


def fit_scale(
    tried: Sequence[Tried], judgements: Sequence[Judgements], pulls: tuple[float, float] = PULLS
) -> Scale:
    sound = np.array([each.sound.summary() for each in tried])
    genres = np.array([each.genre for each in tried])
    # Sound prose of one genre should score as that of another does.
    means = np.array([sound[genres == each].mean(axis=0) for each in np.unique(genres)])
    level = (means - means.mean(axis=0)) * np.sqrt(_LEVEL / len(means))
    prior = np.append(np.resize(_PRIOR_PRICES, PRICES), np.zeros(sound.shape[1] - PRICES))
    weights = fit_weights(judgements, prior, np.array(pulls), level)
    scale = Scale(weights / (sound @ weights).std(), sound, np.zeros(2), np.zeros(()), np.zeros(()))
    by_aspect = np.array([scale.aspect_costs(each.sound) for each in tried])
    costs = partial(evidence, scale)
    innocent = [costs(each.sound) for each in tried]
    guilty = [costs(a)[b] for each in tried for a, b in zip(each.damaged, each.faulty, strict=True)]
    sides = [np.log(np.concatenate(each)) for each in (innocent, guilty)]
    labels, sizes = np.repeat([0, 1], list(map(len, sides))), np.array(list(map(len, sides)))
    shares = np.array([1 - _FAULTY_SHARE, _FAULTY_SHARE]) * sizes.sum() / sizes
    fitted = LogisticRegression().fit(np.concatenate(sides)[:, None], labels, shares[labels])
    return replace(
        scale,
        usual_costs=np.array([by_aspect.mean(axis=0), by_aspect.std(axis=0)]),
        sureness=np.append(fitted.coef_, fitted.intercept_),
        mark_from=np.array(np.quantile(list(map(max, innocent)), 1 - _SOUND_PASSAGES_MARKED)),
    )
