"""Learning from ratings: of two texts, the better rated is preferred."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Any

import numpy as np

from coherence_eval import CorpusError, Experiment, FloatArray, Model, Training
from coherence_eval_tasks.support.rated import Rated

_PAIRS_FOR_A_TEXT = 10


def preference_training(
    texts: Sequence[Rated], encodings: Sequence[Any], in_groups: bool, experiment: Experiment
) -> Training[Any]:
    """Pair texts whose ratings differ, and only within a group if there are groups."""
    groups: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        groups.setdefault(text.group if in_groups else "", []).append(row)
    random, pairs = Random(experiment.seed), list[tuple[int, int]]()
    for rows in groups.values():
        drawn = (
            list(combinations(rows, 2))
            if len(rows) <= 2 * _PAIRS_FOR_A_TEXT
            else [(row, other) for row in rows for other in random.sample(rows, _PAIRS_FOR_A_TEXT)]
        )
        pairs += [
            (a, b) if texts[a].rating > texts[b].rating else (b, a)
            for a, b in drawn
            if texts[a].rating != texts[b].rating
        ]
    if not pairs:
        place = "no group of the training side has" if in_groups else "the training side has no"
        raise CorpusError(f"{place} two texts whose ratings differ, so there is nothing to learn")
    return Training(
        inputs=encodings,
        sources=[text.group for text in texts],
        pairs=np.array(pairs),
        seed=experiment.seed,
        checkpoints=experiment.checkpoints,
    )


def score_held_out(model: Model, training: Training[Any], test: Sequence[Any]) -> FloatArray:
    """Score in units of the training texts' spread, so that the folds share a scale."""
    ranking = model.fit(training)
    known, new = (np.concatenate(list(map(ranking.score, own))) for own in (training.inputs, test))
    return np.asarray((new - known.mean()) / (known.std() or 1))
