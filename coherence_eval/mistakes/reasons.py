"""The features that decided a pair for a linear model, which is trained again to find them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coherence_eval.base.log import logger
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features, stack
from coherence_eval.data.results import Outcome
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.experiment import Experiment
from coherence_eval.interfaces.task import Task
from coherence_eval.mistakes.verdicts import Verdict


class Pair(NamedTuple):
    verdict: Verdict
    better: Document
    worse: tuple[int, ...] | Document


class Reason(NamedTuple):
    """A feature, such as a transition, with its value in each text and the model's weight."""

    feature: str
    better: float
    worse: float
    weight: float

    @property
    def effect(self) -> float:
        """What it adds to the better text's lead. All of a pair's add up to that lead."""
        return self.weight * (self.better - self.worse)


def find_reasons(task: Task, experiment: Experiment, pairs: Sequence[Pair]) -> list[list[Reason]]:
    """Return each pair's reasons, the weightiest first, or none if the model is not linear."""
    key, nothing = pairs[0].verdict.outcome.model, [list[Reason]() for _ in pairs]
    if not experiment.models[key].learns or _features(experiment, key, pairs[:1]) is None:
        return nothing
    trained: dict[object, Mapping[str, float] | None] = {}
    found = []
    for pair, features in zip(pairs, _features(experiment, key, pairs) or (), strict=True):
        outcome = pair.verdict.outcome
        if (name := (outcome.fold, pair.verdict.part)) not in trained:
            trained[name] = _weights(task, experiment, outcome)
        if (weights := trained[name]) is None:
            return nothing
        reasons = [
            Reason(feature, better, worse, weights.get(feature, 0))
            for feature, (better, worse) in zip(
                features.names, features.values.T.tolist(), strict=True
            )
        ]
        if not _add_up(reasons, pair.verdict):
            logger.warning(
                "%s no longer gives the stored scores, so its reasons are left out; "
                "run the spec again to see them",
                key,
            )
            return nothing
        found.append(
            sorted((each for each in reasons if each.effect), key=lambda e: -abs(e.effect))
        )
    return found


def _weights(task: Task, experiment: Experiment, outcome: Outcome) -> Mapping[str, float] | None:
    with blamed(task):
        training = task.training_behind(experiment, outcome)
    if training is None:
        return None
    return getattr(experiment.models[outcome.model].fit(training), "weights", None)


def _features(experiment: Experiment, key: str, pairs: Sequence[Pair]) -> list[Features] | None:
    """Return two rows for each pair, or None if the model reads no features."""
    # A document is encoded once, with all of its orders that are asked for.
    wanted: dict[int, tuple[Document, list[tuple[int, ...]]]] = {}

    def place_of(document: Document, order: tuple[int, ...] | None = None) -> tuple[int, int]:
        _, orders = wanted.setdefault(id(document), (document, [tuple(range(len(document)))]))
        orders += [order] if order else []
        return id(document), len(orders) - 1 if order else 0

    places = [
        (
            place_of(better),
            place_of(worse) if isinstance(worse, Document) else place_of(better, worse),
        )
        for _, better, worse in pairs
    ]
    documents, orders = zip(*wanted.values(), strict=True)
    encodings = experiment.encode(key, documents, list(map(np.array, orders)))
    found = {}
    for name, encoding in zip(wanted, encodings, strict=True):
        if (features := experiment.models[key].features(encoding)) is None:
            return None
        found[name] = features
    return [
        stack([Features(found[name].names, found[name].values[[row]]) for name, row in both])
        for both in places
    ]


def _add_up(reasons: Sequence[Reason], verdict: Verdict) -> bool:
    better, worse = (each or 0 for each in verdict.scores)
    lead = math.fsum(each.effect for each in reasons)
    return math.isclose(lead, better - worse, abs_tol=1e-6 * max(abs(better), abs(worse), 1e-6))
