"""What the tasks over shuffles share: the same pairs for every model, encoded once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field

from coherence_eval import (
    CorpusError,
    Document,
    Experiment,
    IntArray,
    Matchup,
    Metric,
    Outcome,
    Split,
    Tally,
    Task,
    Training,
    count_shuffles,
    draw_orders,
    seeded_order,
    written_order,
)
from coherence_eval_tasks.support.pairs import Round, Shuffled, as_training, train_and_score

MOST_PERMUTATIONS = 1000

SHUFFLE_ACCURACY = Metric(
    name="accuracy",
    description="The share of pairs in which the model scores a text above a shuffle of "
    "its sentences. A tie counts as wrong, and guessing gets 50%.",
    unit="rate",
)


def _number_or_given(value: object) -> object:
    if value == "given" or (type(value) is int and 1 <= value <= MOST_PERMUTATIONS):
        return value
    raise ValueError(f'expected a number from 1 to {MOST_PERMUTATIONS}, or "given", not {value!r}')


class PairTask(Task):
    permutations: Annotated[int | Literal["given"], BeforeValidator(_number_or_given)] = Field(
        default=20,
        description="Distinct shuffles of each document (all of them where there are fewer), or "
        "'given' for those that come with the corpus.",
    )

    def count_pairs(self, documents: Sequence[Document], block: int = 1) -> list[int]:
        if self.permutations != "given":
            return [count_shuffles(len(each), self.permutations, block) for each in documents]
        if not any(each.shuffles for each in documents):
            raise CorpusError(
                'permutations = "given" needs a corpus that comes with shuffles, and no `window`; '
                "give a number instead"
            )
        return [len(each.shuffles) for each in documents]

    def matchups(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> Iterator[Matchup]:
        pairs = self.draw_pairs(documents_of(experiment, outcomes), experiment)
        for document, orders, others in zip(
            pairs.documents, pairs.orders, pairs.others, strict=True
        ):
            rivals: list[tuple[int, ...] | Document] = [*map(tuple, orders[1:].tolist()), *others]
            yield Matchup(document, [(f"shuffle {n}", each) for n, each in enumerate(rivals, 1)])

    def draw_pairs(self, documents: Sequence[Document], experiment: Experiment) -> "Pairs":
        self.count_pairs(documents)
        return Pairs.draw(documents, self.permutations, experiment.seed)


def documents_of(experiment: Experiment, outcomes: Sequence[Outcome]) -> list[Document]:
    by_id = {each.id: each for each in experiment.documents}
    return [by_id[each.document] for each in outcomes]


@dataclass(frozen=True)
class Limited(Split):
    """`train_pairs` says how many of each training document's pairs to use."""

    train_pairs: Sequence[int] = ()


@dataclass(frozen=True)
class Pairs:
    """Documents and their orders, the original first. `others` are shuffles that are no order."""

    documents: Sequence[Document]
    orders: Sequence[IntArray]
    others: Sequence[Sequence[Document]]
    seed: int

    @classmethod
    def draw(
        cls,
        documents: Sequence[Document],
        wanted: int | Literal["given"],
        seed: int,
        block: int = 1,
    ) -> Self:
        if wanted != "given":
            orders = [draw_orders(each, wanted, seed, block) for each in documents]
            return cls(documents, orders, [()] * len(documents), seed)
        orders = [
            np.array([range(len(each)), *(s for s in each.shuffles if isinstance(s, tuple))])
            for each in documents
        ]
        others = [[s for s in each.shuffles if isinstance(s, Document)] for each in documents]
        return cls(documents, orders, others, seed)

    def count(self, indices: Iterable[int]) -> int:
        return sum(len(self.orders[index]) - 1 + len(self.others[index]) for index in indices)

    def limit(self, split: Split, size: int, *groups: Sequence[int]) -> Limited:
        """Train on `size` pairs from each group of documents, or from all the training side.

        Documents are taken whole, in a random order, so a larger size only adds pairs.
        """
        used: dict[int, int] = {}
        for group in groups or [split.train]:
            index_of = {self.documents[index].id: index for index in group}
            wanting = size
            for name in seeded_order(index_of, "limit", self.seed):
                if wanting:
                    used[index_of[name]] = min(wanting, self.count([index_of[name]]))
                    wanting -= used[index_of[name]]
        return Limited(list(used), split.dev, split.test, split.fold, list(used.values()))


class Entrant:
    """One model with the pairs encoded for it, ready to train on any split, or on `splits`."""

    def __init__(
        self, experiment: Experiment, model: str, pairs: Pairs, splits: Sequence[Split] = ()
    ) -> None:
        self.experiment, self.key, self.pairs = experiment, model, pairs
        self.model = experiment.models[model]
        needed: Sequence[int] = range(len(pairs.documents))
        if splits and not self.model.learns:
            needed = sorted({index for split in splits for index in split.test})
        others = [each for index in needed for each in pairs.others[index]]
        encodings = experiment.encode(
            model,
            [*(pairs.documents[index] for index in needed), *others],
            [*(pairs.orders[index] for index in needed), *map(written_order, others)],
        )
        self.items = [
            Shuffled(each.source, None, pairs.count([i])) for i, each in enumerate(pairs.documents)
        ]
        rest = iter(encodings[len(needed) :])
        for index, encoded in zip(needed, encodings, strict=False):
            own = [next(rest) for _ in pairs.others[index]]
            self.items[index] = replace(self.items[index], encoded=encoded, others=own)

    def training(self, split: Split) -> Training[Any]:
        train, dev = self._pick(split.train), self._pick(split.dev)
        used = split.train_pairs if isinstance(split, Limited) else None
        return as_training(train, self.pairs.seed, dev, used, self.experiment.checkpoints)

    def judge(self, splits: Sequence[Split]) -> list[Round]:
        """Train on each split, and judge its test documents."""
        rounds = [(self.model, self.training(split), self._pick(split.test)) for split in splits]
        return self.experiment.map(train_and_score, rounds, f"training {self.key}")

    def pool(self, splits: Sequence[Split], rounds: Sequence[Round], **part: str | int) -> Tally:
        return Tally.of(
            self.experiment,
            self.key,
            [self.pairs.documents[index] for split in splits for index in split.test],
            [own for each in rounds for own in each.scores],
            folds=[split.fold for split in splits for _ in split.test],
            slice=part,
        )

    def evaluate(self, splits: Sequence[Split], **part: str | int) -> Tally:
        return self.pool(splits, self.judge(splits), **part)

    def _pick(self, indices: Sequence[int]) -> list[Shuffled]:
        return [self.items[index] for index in indices]
