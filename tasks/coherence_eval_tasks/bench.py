"""What the tasks over shuffles share: the same pairs for every model, encoded once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from pydantic import Field

from coherence_eval import Document, Experiment, IntArray, Task, Training
from coherence_eval_tasks.measures import Judged
from coherence_eval_tasks.orders import draw_orders
from coherence_eval_tasks.pairs import Shuffled, as_training, train_and_judge
from coherence_eval_tasks.seeding import shuffled
from coherence_eval_tasks.splits import Split

MOST_PERMUTATIONS = 1000


class PairTask(Task):
    permutations: int = Field(
        default=20,
        ge=1,
        le=MOST_PERMUTATIONS,
        description="Distinct shuffles of each document; all of them where there are fewer.",
    )


@dataclass(frozen=True)
class Pairs:
    """Documents and their orders, the original first."""

    documents: Sequence[Document]
    orders: Sequence[IntArray]
    seed: int

    @classmethod
    def draw(cls, documents: Sequence[Document], wanted: int, seed: int, block: int = 1) -> Self:
        return cls(documents, [draw_orders(each, wanted, seed, block) for each in documents], seed)

    def count(self, indices: Iterable[int]) -> int:
        return sum(len(self.orders[index]) - 1 for index in indices)

    def limit(self, split: Split, size: int, *groups: Sequence[int]) -> Split:
        """Train on `size` pairs from each group of documents, or from all the training side.

        Documents are taken whole, in a random order, so a larger size only adds pairs.
        """
        used: dict[int, int] = {}
        for group in groups or [split.train]:
            index_of = {self.documents[index].id: index for index in group}
            wanting = size
            for name in shuffled(index_of, "limit", self.seed):
                if wanting:
                    used[index_of[name]] = min(wanting, self.count([index_of[name]]))
                    wanting -= used[index_of[name]]
        return replace(split, train=list(used), train_pairs=list(used.values()))


class Bench:
    """One model with the pairs encoded for it, ready to train on any split."""

    def __init__(self, experiment: Experiment, model: str, pairs: Pairs) -> None:
        self.experiment, self.key, self.pairs = experiment, model, pairs
        self.model = experiment.models[model]
        encodings = experiment.encode(model, pairs.documents, pairs.orders)
        self.items = [
            Shuffled(document.source, encoded, len(orders) - 1)
            for document, encoded, orders in zip(
                pairs.documents, encodings, pairs.orders, strict=True
            )
        ]

    def training(self, split: Split) -> Training[Any]:
        train, dev = self._pick(split.train), self._pick(split.dev)
        return as_training(train, self.pairs.seed, dev, split.train_pairs)

    def judge(self, splits: Sequence[Split]) -> list[IntArray]:
        """Train on each split, and return the wins, ties and losses of its test documents."""
        rounds = [(self.model, self.training(split), self._pick(split.test)) for split in splits]
        return self.experiment.map(train_and_judge, rounds, f"training {self.key}")

    def pool(
        self, splits: Sequence[Split], counts: Sequence[IntArray], **part: str | int
    ) -> Judged:
        return Judged(
            task=self.experiment.key,
            model=self.key,
            seed=self.pairs.seed,
            documents=[self.pairs.documents[index] for split in splits for index in split.test],
            folds=[split.fold for split in splits for _ in split.test],
            counts=np.concatenate(counts),
            part=dict(part),
        )

    def evaluate(self, splits: Sequence[Split], **part: str | int) -> Judged:
        return self.pool(splits, self.judge(splits), **part)

    def _pick(self, indices: Sequence[int]) -> list[Shuffled]:
        return [self.items[index] for index in indices]
