"""The options of tasks that train on folds or on the corpus's splits."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    Heatmap,
    Log,
    Model,
    ModelKey,
    Outcome,
    Score,
    Split,
    Tally,
    Task,
    Training,
    cross_validation,
    has_own_splits,
    held_out,
)
from coherence_eval_tasks.support.shuffles import Entrant, Pairs, PairTask


def check_parting(
    folds: int | None, test_on: Sequence[str], train_corpus: str | None, test_all: bool = False
) -> None:
    """There are several ways to say what is tested, and a task takes one."""
    options = {
        "folds": folds,
        "test_on": test_on,
        "train_corpus": train_corpus,
        "test_all": test_all,
    }
    if len(given := [name for name, value in options.items() if value]) > 1:
        raise ValueError(f"give `{given[0]}` or `{given[1]}`, not both")
    if "train" in test_on:
        raise ValueError("`test_on` cannot hold the split that the models train on")


def in_fold(splits: Sequence[Split], outcome: Outcome) -> Split:
    return next(split for split in splits if split.fold == outcome.fold)


class FoldTask(Task):
    transfers = True

    folds: int | None = Field(
        default=None,
        ge=2,
        description="Cross-validate. Default: the corpus's splits, or else a seeded split.",
    )
    test_on: tuple[str, ...] = Field(
        default=("test",),
        min_length=1,
        description="Without folds, the splits to score. Use ['dev'] while choosing settings.",
    )
    test_all: bool = Field(
        default=False, description="Score every document, where no model has to learn."
    )

    @model_validator(mode="after")
    def _check_parting(self) -> Self:
        test_on = () if self.test_on == ("test",) else self.test_on
        check_parting(self.folds, test_on, self.train_corpus, self.test_all)
        return self

    def objection_to(self, model: Model) -> str | None:
        if self.test_all and model.learns:
            return "must learn first, and `test_all` leaves it nothing to learn from"
        return None

    def splits(self, documents: Sequence[Document], seed: int, log: Log) -> list[Split]:
        if self.test_all:
            return [Split(train=[], dev=[], test=range(len(documents)))]
        if self.folds:
            return cross_validation(documents, self.folds, seed)
        return [held_out(documents, self.test_on, seed, log)]

    def training(self, experiment: Experiment, model: str) -> Training[Any]:
        documents = []
        own_splits = not self.folds and has_own_splits(experiment.documents)
        for each in experiment.documents:
            if own_splits and each.split not in ("train", "dev"):
                experiment.log.skip("document", "held out of the training", each.id)
            else:
                documents.append(each)
        pairs = self.draw_pairs(documents, experiment)
        held = {i for i, each in enumerate(pairs.documents) if own_splits and each.split == "dev"}
        train = [index for index in range(len(pairs.documents)) if index not in held]
        if not pairs.count(train):
            raise CorpusError("the corpus has no pairs in a train split; set `folds` to use it all")
        split = Split(train, dev=[] if "dev" in self.test_on else sorted(held), test=[])
        return Entrant(experiment, model, pairs).training(self.trim([split], pairs)[0])

    def training_behind(self, experiment: Experiment, outcome: Outcome) -> Training[Any]:
        pairs, splits = self.plan(experiment)
        return Entrant(experiment, outcome.model, pairs).training(in_fold(splits, outcome))

    def plan(self, experiment: Experiment) -> tuple[Pairs, list[Split]]:
        """Return the pairs that every model meets, and how their documents are parted."""
        pairs = self.draw_pairs(experiment.documents, experiment)
        return pairs, self.trim(
            self.splits(pairs.documents, experiment.seed, experiment.log), pairs
        )

    @abstractmethod
    def draw_pairs(self, documents: Sequence[Document], experiment: Experiment) -> Pairs: ...

    def trim(self, splits: list[Split], pairs: Pairs) -> list[Split]:
        """Return the splits with only the pairs that this task trains on."""
        return splits


class SplitTask(PairTask, FoldTask):
    pass


class BaselineTask(Task):
    baseline: ModelKey | None = Field(
        default=None, description="Compare every other model with this one, in a paired test."
    )

    @model_validator(mode="after")
    def _check_baseline(self) -> Self:
        if self.baseline and self.models and self.baseline not in self.models:
            raise ValueError(f"the baseline {self.baseline!r} must be among the task's `models`")
        return self

    def comparisons(self, judged: Mapping[str, Tally]) -> Iterator[Comparison]:
        if baseline := judged.get(self.baseline or ""):
            yield from (each.against(baseline) for each in judged.values() if each is not baseline)

    def figures(self, tallies: Mapping[str, Tally]) -> Iterator[Score | Comparison]:
        """Yield the metrics that the task declares for each model, and then the comparisons."""
        declared = {each.name for each in self.metrics}
        for tally in tallies.values():
            yield from (score for name, score in tally.scores().items() if name in declared)
        yield from self.comparisons(tallies)

    def by_part(
        self, task: str, what: str, parts: Mapping[str, Mapping[str, Tally]]
    ) -> Iterator[Score | Comparison | Heatmap]:
        """Yield the figures of each part, which has a tally for each model, and their heatmap."""
        rates: dict[str, list[float | None]] = {}
        for row in (row for tallies in parts.values() for row in self.figures(tallies)):
            if isinstance(row, Score) and row.metric == "accuracy":
                rates.setdefault(row.model, []).append(row.value)
            yield row
        yield Heatmap(
            task=task,
            title=f"Accuracy by {what}",
            note="Guessing gets 50, and a tie counts as wrong. Under 50, a model either ties or "
            "prefers the worse text.",
            row_label="model",
            column_label=what,
            rows=list(rates),
            columns=list(parts),
            values=list(rates.values()),
            scale="rate",
            unit="accuracy",
        )


class ComparingTask(BaselineTask, SplitTask):
    pass
