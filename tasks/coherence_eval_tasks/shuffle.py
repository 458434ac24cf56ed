"""The `shuffle` task."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from coherence_eval import CorpusError, Document, Experiment, IntArray, Log, Outcome, Score, Task
from coherence_eval_tasks.orders import count_shuffles, draw_orders
from coherence_eval_tasks.pairs import OUTCOMES, Shuffled, as_training, pair_scores, train_and_judge
from coherence_eval_tasks.splits import Split, cross_validation, has_own_splits, held_out

MOST_PERMUTATIONS = 1000


class Shuffle(Task):
    """How often a model prefers a document to shuffles of its sentences.

    Reports accuracy (a tie counts as wrong), ties, precision, recall and F1, with 95% bootstrap
    intervals over source documents.
    """

    name = "shuffle"

    permutations: int = Field(
        default=20,
        ge=1,
        le=MOST_PERMUTATIONS,
        description="Distinct shuffles of each document; all of them where there are fewer.",
    )
    block: int = Field(default=1, ge=1, description="Shuffle runs of this many sentences.")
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

    def describe(self, documents: Sequence[Document], seed: int) -> str:
        documents = self._shufflable(documents, Log())
        splits = self._splits(documents, seed, Log())
        pairs = [count_shuffles(len(each), self.permutations, self.block) for each in documents]
        tested = sum(pairs[index] for split in splits for index in split.test)
        if self.folds:
            return f"{tested:,} pairs in {self.folds} folds"
        trained = sum(pairs[index] for index in splits[0].train)
        origin = "the corpus's splits" if has_own_splits(documents) else "a seeded split"
        return f"{trained:,} training pairs and {tested:,} test pairs, from {origin}"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome]:
        seed = experiment.seed
        documents = self._shufflable(experiment.documents, experiment.log)
        splits = self._splits(documents, seed, experiment.log)
        orders = [draw_orders(each, self.permutations, seed, self.block) for each in documents]
        tested = [(documents[index], split.fold) for split in splits for index in split.test]
        sources = [document.source for document, _ in tested]
        for model in experiment.models:
            outcomes = _evaluate(experiment, model, documents, orders, splits)
            yield from pair_scores(outcomes, sources, seed, task=experiment.key, model=model)
            for (document, fold), counts in zip(tested, outcomes.tolist(), strict=True):
                yield Outcome(
                    task=experiment.key,
                    model=model,
                    document=document.id,
                    source=document.source,
                    fold=fold,
                    values=dict(zip(OUTCOMES, counts, strict=True)),
                )

    def _shufflable(self, documents: Sequence[Document], log: Log) -> list[Document]:
        for document in documents:
            if len(document) <= self.block:
                log.skip("document", f"only one block of {self.block} sentences", document.id)
        kept = [document for document in documents if len(document) > self.block]
        if not kept:
            raise CorpusError(f"no document is longer than one block of {self.block} sentences")
        return kept

    def _splits(self, documents: Sequence[Document], seed: int, log: Log) -> list[Split]:
        if self.folds:
            return cross_validation(documents, self.folds, seed)
        return [held_out(documents, self.test_on, seed, log)]


def _evaluate(
    experiment: Experiment,
    model: str,
    documents: Sequence[Document],
    orders: Sequence[IntArray],
    splits: Sequence[Split],
) -> IntArray:
    """Return the wins, ties and losses of each split's test documents, one split after another."""
    encodings = experiment.encode(model, documents, orders)
    items = [
        Shuffled(document.source, encoded, len(own) - 1)
        for document, encoded, own in zip(documents, encodings, orders, strict=True)
    ]
    rounds = [
        (
            experiment.models[model],
            as_training(
                [items[i] for i in split.train], experiment.seed, [items[i] for i in split.dev]
            ),
            [items[i] for i in split.test],
        )
        for split in splits
    ]
    return np.concatenate(experiment.map(train_and_judge, rounds, f"training {model}"))
