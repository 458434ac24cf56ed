"""The options of a task that trains on folds or on the corpus's splits."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from coherence_eval import Document, Log
from coherence_eval_tasks.bench import PairTask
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
