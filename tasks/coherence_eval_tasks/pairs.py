"""Pairs of an original and its shuffles: training on them, and judging them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval import FloatArray, IntArray, Model, PluginError, Training

# Scores closer than this share of a document's largest one differ by rounding alone.
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Shuffled:
    """A document encoded for one model: the original in row 0, then its `shuffles`."""

    source: str
    encoded: Any
    shuffles: int


def as_training(
    items: Sequence[Shuffled],
    seed: int,
    dev: Sequence[Shuffled] = (),
    used: Sequence[int] | None = None,
) -> Training[Any]:
    """Pair each original with its shuffles, or with the first `used` of them."""
    shuffles = np.array([item.shuffles for item in items])
    counts = shuffles if used is None else np.array(used)
    originals = (np.cumsum(shuffles + 1) - shuffles - 1).repeat(counts)
    steps = np.concatenate([np.arange(1, count + 1) for count in counts])
    return Training(
        inputs=[item.encoded for item in items],
        sources=[item.source for item in items],
        pairs=np.stack([originals, originals + steps], axis=1),
        seed=seed,
        dev=as_training(dev, seed) if dev else None,
    )


def train_and_judge(model: Model, training: Training[Any], test: Sequence[Shuffled]) -> IntArray:
    """Return each test document's wins, ties and losses."""
    ranking = model.fit(training)
    return np.array([judge(ranking.score(item.encoded), item.source) for item in test])


def judge(scores: FloatArray, source: str) -> tuple[int, int, int]:
    if not np.isfinite(scores).all():
        raise PluginError(f"a model gave {source} a score that is not a finite number")
    margins = scores[0] - scores[1:]
    noise = _ROUNDING * np.abs(scores).max()
    wins, losses = int((margins > noise).sum()), int((margins < -noise).sum())
    return wins, len(margins) - wins - losses, losses
