"""From wins, ties and losses to the rows of the results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from coherence_eval.base.arrays import FloatArray, IntArray
from coherence_eval.data.documents import Document
from coherence_eval.data.results import Comparison, Outcome, Score
from coherence_eval.data.training import Epoch
from coherence_eval.evaluation.bootstrap import (
    interval,
    paired_p_value,
    resample_sums,
    sum_by_source,
)

_OUTCOMES = ("wins", "ties", "losses")


def _rates(counts: FloatArray) -> dict[str, FloatArray]:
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


@dataclass(frozen=True, kw_only=True)
class Judged:
    """How one model did: a row of wins, ties and losses for each of the tested documents.

    Rates are pooled over all trials or, `by_document`, averaged over the documents.
    """

    task: str
    model: str
    seed: int
    documents: Sequence[Document]
    folds: Sequence[int | None]
    counts: IntArray
    histories: Sequence[Sequence[Epoch]] = ()
    part: dict[str, str | int | float] = field(default_factory=dict)
    by_document: bool = False

    @property
    def _size(self) -> int:
        return len(self.counts) if self.by_document else int(self.counts.sum())

    def _by_source(self) -> FloatArray:
        sources = [document.source for document in self.documents]
        trials = self.counts.sum(axis=1, keepdims=True) if self.by_document else 1
        return sum_by_source(self.counts / trials, sources)

    def scores(self) -> dict[str, Score]:
        """Return each measure with its interval."""
        by_source = self._by_source()
        resampled = _rates(resample_sums(by_source, self.seed))
        scores = {}
        for metric, (value,) in _rates(by_source.sum(axis=0, keepdims=True)).items():
            low, high = interval(resampled[metric], len(by_source))
            scores[metric] = Score(
                task=self.task,
                model=self.model,
                slice=self.part,
                metric=metric,
                value=None if np.isnan(value) else float(value),
                low=low,
                high=high,
                n=self._size,
            )
        return scores

    def outcomes(self) -> Iterator[Outcome]:
        for document, fold, own in zip(
            self.documents, self.folds, self.counts.tolist(), strict=True
        ):
            yield Outcome(
                task=self.task,
                model=self.model,
                slice=self.part,
                document=document.id,
                source=document.source,
                fold=fold,
                values=dict(zip(_OUTCOMES, own, strict=True)),
            )

    def against(self, baseline: "Judged") -> Comparison:
        """Compare accuracy with a baseline that was judged on the same pairs."""
        own = self._by_source()
        more_wins, pairs = own[:, 0] - baseline._by_source()[:, 0], own.sum(axis=1)
        resampled = resample_sums(np.stack([more_wins, pairs], axis=1), self.seed)
        low, high = interval(resampled[:, 0] / resampled[:, 1], len(own))
        return Comparison(
            task=self.task,
            model=self.model,
            slice=self.part,
            baseline=baseline.model,
            metric="accuracy",
            difference=float(more_wins.sum() / pairs.sum()),
            low=low,
            high=high,
            p=paired_p_value(more_wins, self.seed),
            n=self._size,
        )
