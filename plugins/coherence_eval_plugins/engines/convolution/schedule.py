"""How long a training goes on, and which pairs decide that."""

import hashlib
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from coherence_eval import Epoch, IntArray, Training


class _HasOrders(Protocol):
    @property
    def orders(self) -> Sized: ...


Item = TypeVar("Item", bound=_HasOrders)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int
    patience: int
    batch: int
    learning_rate: float
    dev_share: float

    def is_over(self, history: Sequence[Epoch]) -> bool:
        return len(history) >= min(self.epochs, best_epoch(history) + self.patience)

    def sides(self, training: Training[Item]) -> tuple[list[Item], IntArray, IntArray]:
        """Return all inputs, the pairs to train on, and those for early stopping."""
        inputs, pairs = list(training.inputs), training.pairs
        heights = [len(item.orders) for item in inputs]
        if training.dev and len(training.dev.pairs):
            return [*inputs, *training.dev.inputs], pairs, training.dev.pairs + sum(heights)
        source_of = np.array(training.sources, dtype=object).repeat(heights)[pairs[:, 0]]
        sources = sorted(set(source_of), key=lambda name: _draw(name, training.seed))
        held = set(sources[: int(self.dev_share * len(sources))])
        is_dev = np.array([source in held for source in source_of], dtype=bool)
        return inputs, pairs[~is_dev], pairs[is_dev]


def best_epoch(history: Sequence[Epoch]) -> int:
    """Count from 1. A draw goes to the lower dev loss; without dev pairs the last is the best."""
    ranks = [
        (each.dev_accuracy or 0, -(each.dev_loss or 0), n) for n, each in enumerate(history, 1)
    ]
    return max(ranks)[2] if ranks else 0


def _draw(source: str, seed: int) -> bytes:
    return hashlib.sha256(f"dev {seed} {source}".encode(errors="surrogatepass")).digest()
