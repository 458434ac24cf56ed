"""The `learning-curve` task."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Annotated, Any

from pydantic import Field

from coherence_eval import (
    CorpusError,
    Document,
    Experiment,
    Log,
    Outcome,
    Plot,
    Score,
    Series,
    Split,
    Table,
    Training,
)
from coherence_eval_tasks.support.density import density, density_thirds
from coherence_eval_tasks.support.histogram import histogram
from coherence_eval_tasks.support.shuffles import SHUFFLE_ACCURACY, Entrant, Pairs
from coherence_eval_tasks.support.split_task import SplitTask, in_fold

_ALL = "all"
_USUAL_SIZES = (100, 200, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000)

Curve = dict[int, Score]


class LearningCurve(SplitTask):
    """Shuffle accuracy by the number of training pairs.

    There is a curve for all the training documents, and one for training within each third of
    relation density. Every point is tested on the same pairs.
    """

    name = "learning-curve"
    version = 1
    metrics = (SHUFFLE_ACCURACY,)

    sizes: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        default=(),
        max_length=100,
        description="Numbers of training pairs. Default: 100, 200, 500 and so on, then all.",
    )
    by_density: bool = Field(default=True, description="Also train within each third of density.")

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        pairs = self.count_pairs(documents)
        splits = self.splits(documents, seed, log)
        most = min(sum(pairs[index] for index in split.train) for split in splits)
        if self.sizes and min(self.sizes) > most:
            raise CorpusError(f"there are only {most:,} training pairs; choose smaller `sizes`")
        tested = sum(pairs[index] for split in splits for index in split.test)
        return f"up to {most:,} training pairs, and {tested:,} test pairs"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Plot | Table]:
        documents = experiment.documents
        pairs, splits = self.plan(experiment)
        thirds = self._thirds(experiment)
        groups = {_ALL: splits} | {
            name: [
                replace(split, train=sorted(third.intersection(split.train))) for split in splits
            ]
            for name, third in thirds.items()
        }
        sizes = {
            name: self._sizes(name, own, pairs, experiment.log) for name, own in groups.items()
        }
        overall: dict[str, Curve] = {}
        for model in experiment.models:
            entrant = Entrant(experiment, model, pairs)
            curves: dict[str, Curve] = {name: {} for name in groups}
            for name, own in groups.items():
                for size in sizes[name]:
                    limited = [pairs.limit(split, size) for split in own]
                    judged = entrant.evaluate(limited, pairs=size, density=name)
                    curves[name][size] = judged.scores()["accuracy"]
                    yield curves[name][size]
                    yield from judged.outcomes()
            overall[model] = curves.pop(_ALL)
            if curves:
                title = "Accuracy when training within a third of relation density"
                yield from _exhibits(experiment.key, model, title, curves)
        yield from _exhibits(experiment.key, None, "Accuracy by training pairs", overall)
        if thirds:
            yield from _density_exhibits(experiment.key, documents, thirds)

    def training_behind(self, experiment: Experiment, outcome: Outcome) -> Training[Any]:
        pairs, splits = self.plan(experiment)
        split = in_fold(splits, outcome)
        if third := self._thirds(experiment).get(str(outcome.slice["density"])):
            split = replace(split, train=sorted(third.intersection(split.train)))
        limited = pairs.limit(split, int(outcome.slice["pairs"]))
        return Entrant(experiment, outcome.model, pairs).training(limited)

    def _thirds(self, experiment: Experiment) -> dict[str, set[int]]:
        if not self.by_density:
            return {}
        if any(document.relations is None for document in experiment.documents):
            experiment.log.warn(
                f"tasks.{experiment.key} has no curves by density, as documents lack relations"
            )
            return {}
        return density_thirds(experiment.documents, experiment.seed)

    def _sizes(self, group: str, splits: Sequence[Split], pairs: Pairs, log: Log) -> list[int]:
        most = min(pairs.count(split.train) for split in splits)
        wanted = self.sizes or (*(size for size in _USUAL_SIZES if size < most), max(most, 1))
        for size in (size for size in wanted if size > most):
            log.skip("curve point", "too few training pairs", f"{size} pairs of density {group}")
        return sorted({size for size in wanted if size <= most})


def _exhibits(
    task: str, model: str | None, title: str, curves: Mapping[str, Curve]
) -> Iterator[Plot | Table]:
    yield Plot(
        task=task,
        model=model,
        title=title,
        note="Bands are 95% intervals over the tested source documents.",
        x_label="training pairs",
        y_label="accuracy (%)",
        series=[_series(name, curve) for name, curve in curves.items() if curve],
    )
    sizes = sorted({size for curve in curves.values() for size in curve})
    yield Table(
        task=task,
        model=model,
        title=f"{title} (%)",
        columns=["pairs", *curves],
        rows=[
            [size, *(_percent(own[size].value) if size in own else None for own in curves.values())]
            for size in sizes
        ],
        decimals=1,
    )


def _series(name: str, curve: Curve) -> Series:
    scores = curve.values()
    banded = all(score.low is not None for score in scores)
    return Series(
        name=name,
        x=list(curve),
        y=[_percent(score.value) for score in scores],
        low=[_percent(score.low) for score in scores] if banded else None,
        high=[_percent(score.high) for score in scores] if banded else None,
    )


def _percent(rate: float | None) -> float:
    return 100 * (rate or 0)


def _density_exhibits(
    task: str, documents: Sequence[Document], thirds: Mapping[str, set[int]]
) -> Iterator[Plot | Table]:
    values = {
        name: [density(documents[i]) for i in sorted(own)] for name, own in thirds.items() if own
    }
    top = max(map(max, values.values()))
    yield Plot(
        task=task,
        title="Relation density in each third",
        style="histogram",
        x_label="relations for each sentence",
        y_label="documents of the third (%)",
        series=[histogram(name, own, top) for name, own in values.items()],
    )
    yield Table(
        task=task,
        title="Relations for each sentence, by third",
        columns=["third", "documents", "lowest", "mean", "highest"],
        rows=[[name, len(own), min(own), fmean(own), max(own)] for name, own in values.items()],
    )
