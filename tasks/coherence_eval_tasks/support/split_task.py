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
    Log,
    ModelKey,
    Task,
    Training,
)
from coherence_eval.evaluation import Split, Tally, cross_validation, has_own_splits, held_out
from coherence_eval_tasks.support.shuffles import Entrant, Pairs, PairTask


class FoldTask(Task):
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

    @model_validator(mode="after")
    def _check_test_on(self) -> Self:
        if self.folds and self.test_on != ("test",):
            raise ValueError("give `folds` or `test_on`, not both")
        if "train" in self.test_on:
            raise ValueError("`test_on` cannot hold the split that the models train on")
        return self

    def splits(self, documents: Sequence[Document], seed: int, log: Log) -> list[Split]:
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

    @abstractmethod
    def draw_pairs(self, documents: Sequence[Document], experiment: Experiment) -> Pairs: ...

    def trim(self, splits: list[Split], pairs: Pairs) -> list[Split]:
        """Return the splits with only the pairs that this task trains on."""
        return splits


class SplitTask(FoldTask, PairTask):
    def draw_pairs(self, documents: Sequence[Document], experiment: Experiment) -> Pairs:
        self.count_pairs(documents)
        return Pairs.draw(documents, self.permutations, experiment.seed)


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


class ComparingTask(BaselineTask, SplitTask):
    pass
