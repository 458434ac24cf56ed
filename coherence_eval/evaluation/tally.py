"""From the scores of pairs to wins, ties and losses, and from those to the rows of the results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from coherence_eval.base.arrays import FloatArray, IntArray
from coherence_eval.data.documents import Document
from coherence_eval.data.metrics import PAIR_METRICS, Metric
from coherence_eval.data.results import Comparison, Outcome, Score
from coherence_eval.evaluation.bootstrap import Bootstrap, sum_by_source
from coherence_eval.evaluation.paired import paired_test
from coherence_eval.interfaces.experiment import Experiment

# Scores closer than this share of a document's largest one differ by rounding alone.
_ROUNDING = 1e-10
_COUNTS = ("wins", "ties", "losses")

# Liu (2024), section 4.2.
_RATES: dict[str, Callable[..., FloatArray]] = {
    "accuracy": lambda wins, ties, losses: wins / (wins + ties + losses),
    "ties": lambda wins, ties, losses: ties / (wins + ties + losses),
    "precision": lambda wins, ties, losses: wins / (wins + losses),
    "recall": lambda wins, ties, losses: wins / (wins + ties + losses),
    "f1": lambda wins, ties, losses: 2 * wins / (wins + ties + losses + wins + losses),
}


def verdicts(scores: FloatArray) -> IntArray:
    """Return, for each score after the first, 1 if the first is higher, -1 if lower, and else 0.

    Scores that differ by rounding alone tie. So does a pair in which a side has no score (NaN),
    so that a model gains nothing by giving none.
    """
    margins = scores[0] - scores[1:]
    noise = _ROUNDING * np.nanmax(np.abs(scores), initial=0)
    found: IntArray = (margins > noise).astype(np.int64) - (margins < -noise)
    return found


@dataclass(frozen=True, kw_only=True)
class Tally:
    """How one model did on pairs of a better and a worse text. `Tally.of` makes one from scores.

    `counts` has a row of wins, ties and losses for each of the `documents`. `folds` and
    `pair_scores`, where given, have an entry for each too. Rates are pooled over all the pairs
    or, with `by_document`, averaged over the documents. `slice` names the part of the task that
    this is, such as one genre.
    """

    metrics: ClassVar[Mapping[str, Metric]] = {each.name: each for each in PAIR_METRICS}
    """What `scores` gives, by name, for a task to declare."""

    task: str
    model: str
    seed: int
    documents: Sequence[Document]
    counts: IntArray
    folds: Sequence[int | None] = ()
    pair_scores: Sequence[FloatArray] = ()
    slice: dict[str, str | int | float] = field(default_factory=dict)
    by_document: bool = False

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        model: str,
        documents: Sequence[Document],
        scores: Sequence[FloatArray],
        *,
        folds: Sequence[int | None] = (),
        slice: Mapping[str, str | int | float] | None = None,
    ) -> Self:
        """Judge each document's scores: its own first, then those of the texts it should beat."""
        scores = [np.where(np.isfinite(each), each, np.nan) for each in scores]
        return cls(
            task=experiment.key,
            model=model,
            seed=experiment.seed,
            documents=documents,
            counts=np.array([np.bincount(1 - verdicts(each), minlength=3) for each in scores]),
            folds=folds,
            pair_scores=scores,
            slice=dict(slice or {}),
        )

    def scores(self) -> dict[str, Score]:
        """Return each of `metrics` with its interval, by name.

        `coverage` is there only if the model left some text without a score.
        """
        bootstrap = Bootstrap(self._by_source(), seed=self.seed)
        estimates = {metric: bootstrap.estimate(rate) for metric, rate in _RATES.items()}
        if any(np.isnan(each).any() for each in self.pair_scores):
            scored = [(np.isfinite(s[0] - s[1:]).sum(), len(s) - 1) for s in self.pair_scores]
            estimates["coverage"] = Bootstrap(scored, self._sources, self.seed).estimate(np.divide)
        return {
            metric: Score(
                task=self.task,
                model=self.model,
                slice=self.slice,
                metric=metric,
                n=self._size,
                **estimate._asdict(),
            )
            for metric, estimate in estimates.items()
        }

    def outcomes(self) -> Iterator[Outcome]:
        """Yield a row for each document, from which any of the scores can be worked out again."""
        for row, (document, own) in enumerate(
            zip(self.documents, self.counts.tolist(), strict=True)
        ):
            scores = self.pair_scores[row].tolist() if self.pair_scores else []
            yield Outcome(
                task=self.task,
                model=self.model,
                slice=self.slice,
                document=document.id,
                source=document.source,
                fold=self.folds[row] if self.folds else None,
                values=dict(zip(_COUNTS, own, strict=True)),
                scores=[each if each == each else None for each in scores],
            )

    def against(self, baseline: "Tally") -> Comparison:
        """Compare accuracy, by `paired_test`, with a baseline that was judged on the same pairs."""
        own, other = self._by_source(), baseline._by_source()
        found = paired_test(own[:, 0], other[:, 0], trials=own.sum(axis=1), seed=self.seed)
        return Comparison(
            task=self.task,
            model=self.model,
            slice=self.slice,
            baseline=baseline.model,
            metric="accuracy",
            difference=found.value,
            low=found.low,
            high=found.high,
            p=found.p,
            n=self._size,
            sources=found.sources,
            smallest_p=found.smallest_p,
            caution=found.caution,
        )

    @property
    def _size(self) -> int:
        return len(self.counts) if self.by_document else int(self.counts.sum())

    @property
    def _sources(self) -> list[str]:
        return [document.source for document in self.documents]

    def _by_source(self) -> FloatArray:
        trials = self.counts.sum(axis=1, keepdims=True) if self.by_document else 1
        return sum_by_source(self.counts / trials, self._sources)
