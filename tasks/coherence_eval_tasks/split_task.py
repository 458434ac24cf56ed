"""The options of tasks that train on folds or on the corpus's splits."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from pydantic import Field, model_validator

from coherence_eval import Comparison, Document, Log, ModelKey
from coherence_eval_tasks.bench import PairTask
from coherence_eval_tasks.measures import Judged
from coherence_eval_tasks.splits import Split, cross_validation, held_out


class SplitTask(PairTask):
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


class ComparingTask(SplitTask):
    baseline: ModelKey | None = Field(
        default=None, description="Compare every other model with this one, in a paired test."
    )

    @model_validator(mode="after")
    def _check_baseline(self) -> Self:
        if self.baseline and self.models and self.baseline not in self.models:
            raise ValueError(f"the baseline {self.baseline!r} must be among the task's `models`")
        return self

    def comparisons(self, judged: Mapping[str, Judged]) -> Iterator[Comparison]:
        if baseline := judged.get(self.baseline or ""):
            yield from (each.against(baseline) for each in judged.values() if each is not baseline)
