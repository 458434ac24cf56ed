"""Pairs of an original and its shuffles: training on them, and judging them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coherence_eval import Epoch, FloatArray, IntArray, Model, PluginError, Ranking, Training

# Scores closer than this share of a document's largest one differ by rounding alone.
_ROUNDING = 1e-10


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
    """Each test document's wins, ties and losses after one training, and how that went.

    `outcomes` has, for each of a document's shuffles, 1 for a win, 0 for a tie and -1 for a loss.
    """

    counts: IntArray
    history: Sequence[Epoch]
    outcomes: Sequence[IntArray] = ()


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


def train_and_judge(model: Model, training: Training[Any], test: Sequence[Shuffled]) -> Round:
    ranking = model.fit(training)
    outcomes = [outcomes_against_first(_scores(ranking, item), item.source) for item in test]
    return Round(np.array(list(map(_count, outcomes))), getattr(ranking, "history", ()), outcomes)


def _scores(ranking: Ranking[Any], item: Shuffled) -> FloatArray:
    return np.concatenate([ranking.score(each) for each in item.encodings])


def _count(outcomes: IntArray) -> tuple[int, int, int]:
    losses, ties, wins = np.bincount(outcomes + 1, minlength=3)
    return int(wins), int(ties), int(losses)


def outcomes_against_first(scores: FloatArray, source: str) -> IntArray:
    """Return, for each later score, 1 if the first beats it, 0 for a tie, and -1 otherwise."""
    if not np.isfinite(scores).all():
        raise PluginError(f"a model gave {source} a score that is not a finite number")
    margins = scores[0] - scores[1:]
    noise = _ROUNDING * np.abs(scores).max()
    outcomes: IntArray = (margins > noise).astype(np.int64) - (margins < -noise)
    return outcomes
