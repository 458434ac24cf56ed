"""Pairs of an original and its shuffles: training on them, and judging them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval import FloatArray, IntArray, Model, PluginError, Score, Training
from coherence_eval_tasks.bootstrap import interval, resample_sums, sum_by_source

OUTCOMES = ("wins", "ties", "losses")

# Scores closer than this share of a document's largest one differ by rounding alone.
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Shuffled:
    """A document encoded for one model: the original in row 0, then its `shuffles`."""

    source: str
    encoded: Any
    shuffles: int


def as_training(
    items: Sequence[Shuffled], seed: int, dev: Sequence[Shuffled] = ()
) -> Training[Any]:
    shuffles = np.array([item.shuffles for item in items])
    originals = np.cumsum(shuffles + 1) - shuffles - 1
    others = np.delete(np.arange((shuffles + 1).sum()), originals)
    return Training(
        inputs=[item.encoded for item in items],
        sources=[item.source for item in items],
        pairs=np.stack([originals.repeat(shuffles), others], axis=1),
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


def rates(counts: FloatArray) -> dict[str, FloatArray]:
    """Return Liu's (4.2) measures of rows of wins, ties and losses. Undefined ones are NaN."""
    wins, ties, losses = counts.T
    pairs = wins + ties + losses
    with np.errstate(invalid="ignore"):
        return {
            "accuracy": wins / pairs,
            "ties": ties / pairs,
            "precision": wins / (wins + losses),
            "recall": wins / pairs,
            "f1": 2 * wins / (pairs + wins + losses),
        }


def pair_scores(
    outcomes: IntArray,
    sources: Sequence[str],
    seed: int,
    *,
    task: str,
    model: str,
    part: Mapping[str, str | int | float] | None = None,
) -> Iterator[Score]:
    """Yield each measure, pooled over the documents' pairs, with its interval."""
    by_source = sum_by_source(outcomes.astype(np.float64), sources)
    resampled = rates(resample_sums(by_source, seed))
    for metric, (value,) in rates(by_source.sum(axis=0, keepdims=True)).items():
        low, high = interval(resampled[metric]) if len(by_source) > 1 else (None, None)
        yield Score(
            task=task,
            model=model,
            metric=metric,
            value=None if np.isnan(value) else float(value),
            low=low,
            high=high,
            n=int(outcomes.sum()),
            slice=dict(part or {}),
        )
