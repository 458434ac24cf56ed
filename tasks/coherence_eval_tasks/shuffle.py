"""The `shuffle` task."""

from collections.abc import Iterator, Sequence
from typing import Self

from pydantic import Field, model_validator

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    Layer,
    Log,
    ModelKey,
    Outcome,
    Score,
)
from coherence_eval_tasks.bench import Bench, Pairs
from coherence_eval_tasks.density import density_thirds
from coherence_eval_tasks.orders import count_shuffles
from coherence_eval_tasks.split_task import SplitTask
from coherence_eval_tasks.splits import Split, has_own_splits


class Shuffle(SplitTask):
    """How often a model prefers a document to shuffles of its sentences.

    Reports accuracy (a tie counts as wrong), ties, precision, recall and F1, with 95% bootstrap
    intervals over source documents.
    """

    name = "shuffle"
    defining_options = ("block", "balance_density")

    block: int = Field(default=1, ge=1, description="Shuffle runs of this many sentences.")
    baseline: ModelKey | None = Field(
        default=None, description="Compare every other model with this one, in a paired test."
    )
    balance_density: bool = Field(
        default=False,
        description="Train on equally many pairs from each third of relation density.",
    )

    @model_validator(mode="after")
    def _check_baseline(self) -> Self:
        if self.baseline and self.models and self.baseline not in self.models:
            raise ValueError(f"the baseline {self.baseline!r} must be among the task's `models`")
        return self

    @property
    def needs(self) -> set[Layer]:  # type: ignore[override]
        return {"relations"} if self.balance_density else set()

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        documents = self._shufflable(documents, log)
        splits = self.splits(documents, seed, log)
        pairs = [count_shuffles(len(each), self.permutations, self.block) for each in documents]
        tested = sum(pairs[index] for split in splits for index in split.test)
        if self.folds:
            return f"{tested:,} pairs in {self.folds} folds"
        trained = sum(pairs[index] for index in splits[0].train)
        origin = "the corpus's splits" if has_own_splits(documents) else "a seeded split"
        return f"{trained:,} training pairs and {tested:,} test pairs, from {origin}"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Comparison]:
        documents = self._shufflable(experiment.documents, experiment.log)
        pairs = Pairs.draw(documents, self.permutations, experiment.seed, self.block)
        splits = self.splits(documents, experiment.seed, experiment.log)
        if self.balance_density:
            thirds = density_thirds(documents, experiment.seed)
            splits = [balanced(split, pairs, thirds) for split in splits]
        judged = {}
        for model in experiment.models:
            judged[model] = Bench(experiment, model, pairs).evaluate(splits)
            yield from judged[model].scores().values()
            yield from judged[model].outcomes()
        if self.baseline and self.baseline in judged:
            baseline = judged.pop(self.baseline)
            yield from (each.against(baseline) for each in judged.values())

    def _shufflable(self, documents: Sequence[Document], log: Log) -> list[Document]:
        for document in documents:
            if len(document) <= self.block:
                log.skip("document", f"only one block of {self.block} sentences", document.id)
        kept = [document for document in documents if len(document) > self.block]
        if not kept:
            raise CorpusError(f"no document is longer than one block of {self.block} sentences")
        return kept


def balanced(split: Split, pairs: Pairs, thirds: dict[str, set[int]]) -> Split:
    """Cut the training side of each third of density down to the smallest one's pairs."""
    groups = [sorted(third.intersection(split.train)) for third in thirds.values()]
    size = min(map(pairs.count, groups))
    if not size:
        raise CorpusError(
            "balance_density needs training documents in each third of density, and one has none"
        )
    return pairs.limit(split, size, *groups)
