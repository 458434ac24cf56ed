"""Pairs of an original and its shuffles: training on them, and judging them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coherence_eval import Epoch, FloatArray, Model, Training


@dataclass(frozen=True)
class Shuffled:
    """A document encoded for one model: the original in row 0, then its `shuffles`.

    The last of them may be documents of their own, each encoded in `others`.
    """

    source: str
    encoded: Any
    shuffles: int
    others: Sequence[Any] = ()

    @property
    def encodings(self) -> list[Any]:
        return [self.encoded, *self.others]


class Round(NamedTuple):
    """The scores of each test document and its shuffles after one training, and how that went."""

    scores: Sequence[FloatArray]
    history: Sequence[Epoch] = ()


def as_training(
    items: Sequence[Shuffled],
    seed: int,
    dev: Sequence[Shuffled] = (),
    used: Sequence[int] | None = None,
    checkpoints: Path | None = None,
) -> Training[Any]:
    """Pair each original with its shuffles, or with the first `used` of them."""
    shuffles = np.array([item.shuffles for item in items], dtype=np.int64)
    counts = shuffles if used is None else np.array(used)
    originals = (np.cumsum(shuffles + 1) - shuffles - 1).repeat(counts)
    steps = np.concatenate([counts[:0], *(np.arange(1, count + 1) for count in counts)])
    return Training(
        inputs=[each for item in items for each in item.encodings],
        sources=[item.source for item in items for _ in item.encodings],
        pairs=np.stack([originals, originals + steps], axis=1),
        seed=seed,
        dev=as_training(dev, seed) if dev else None,
        checkpoints=checkpoints,
    )


def train_and_score(model: Model, training: Training[Any], test: Sequence[Shuffled]) -> Round:
    ranking = model.fit(training)
    scores = [np.concatenate([ranking.score(each) for each in item.encodings]) for item in test]
    return Round(scores, getattr(ranking, "history", ()))
