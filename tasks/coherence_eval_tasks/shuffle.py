"""The `shuffle` task."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Self

from pydantic import Field, model_validator

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    Layer,
    Log,
    Outcome,
    Plot,
    Score,
    Split,
    Tally,
    has_own_splits,
)
from coherence_eval_tasks.support.density import density_thirds
from coherence_eval_tasks.support.shuffles import SHUFFLE_ACCURACY, Entrant, Pairs
from coherence_eval_tasks.support.split_task import ComparingTask
from coherence_eval_tasks.support.training_curves import training_curves


class Shuffle(ComparingTask):
    """How often a model prefers a document to shuffles of its sentences.

    Reports accuracy (a tie counts as wrong), ties, precision, recall and F1, with 95% bootstrap
    intervals over source documents.
    """

    name = "shuffle"
    version = 1
    metrics = tuple({**Tally.metrics, "accuracy": SHUFFLE_ACCURACY}.values())
    defining_options = ("block", "balance_density")

    block: int = Field(default=1, ge=1, description="Shuffle runs of this many sentences.")
    balance_density: bool = Field(
        default=False,
        description="Train on equally many pairs from each third of relation density.",
    )

    @model_validator(mode="after")
    def _check_block(self) -> Self:
        if self.permutations == "given" and self.block > 1:
            raise ValueError("the corpus's own shuffles have no `block`; give a number of them")
        return self

    @property
    def needs(self) -> set[Layer]:  # type: ignore[override]
        return {"relations"} if self.balance_density else set()

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        documents = self._shufflable(documents, log)
        splits = self.splits(documents, seed, log)
        pairs = self.count_pairs(documents, self.block)
        tested = sum(pairs[index] for split in splits for index in split.test)
        if self.folds:
            return f"{tested:,} pairs in {self.folds} folds"
        if self.test_all:
            return f"{tested:,} test pairs"
        trained = sum(pairs[index] for index in splits[0].train)
        origin = "the corpus's splits" if has_own_splits(documents) else "a seeded split"
        if self.train_corpus:
            origin = f"{self.train_corpus} and {self.corpus or 'the corpus'}"
        return f"{trained:,} training pairs and {tested:,} test pairs, from {origin}"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Comparison | Plot]:
        pairs, splits = self.plan(experiment)
        judged = {}
        for model in experiment.models:
            entrant = Entrant(experiment, model, pairs, splits)
            rounds = entrant.judge(splits)
            judged[model] = entrant.pool(splits, rounds)
            yield from judged[model].scores().values()
            yield from judged[model].outcomes()
            yield from training_curves(experiment.key, model, [each.history for each in rounds])
        yield from self.comparisons(judged)

    def draw_pairs(self, documents: Sequence[Document], experiment: Experiment) -> Pairs:
        documents = self._shufflable(documents, experiment.log)
        return Pairs.draw(documents, self.permutations, experiment.seed, self.block)

    def trim(self, splits: list[Split], pairs: Pairs) -> list[Split]:
        if not self.balance_density:
            return splits
        thirds = density_thirds(pairs.documents, pairs.seed)
        return [balanced(split, pairs, thirds) for split in splits]

    def _shufflable(self, documents: Sequence[Document], log: Log) -> list[Document]:
        counts = self.count_pairs(documents, self.block)
        reason = f"only one block of {self.block} sentences"
        if self.permutations == "given":
            reason = "the corpus gives no shuffle of it"
        for document, count in zip(documents, counts, strict=True):
            if not count:
                log.skip("document", reason, document.id)
        if not any(counts):
            raise CorpusError(f"no document is longer than one block of {self.block} sentences")
        return list(compress(documents, counts))


def balanced(split: Split, pairs: Pairs, thirds: dict[str, set[int]]) -> Split:
    """Cut the training side of each third of density down to the smallest one's pairs."""
    groups = [sorted(third.intersection(split.train)) for third in thirds.values()]
    size = min(map(pairs.count, groups))
    if not size:
        raise CorpusError(
            "balance_density needs training documents in each third of density, and one has none"
        )
    return pairs.limit(split, size, *groups)
