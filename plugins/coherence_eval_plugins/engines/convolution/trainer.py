"""Training the network on pairs. Importing this loads torch."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from scipy.sparse import csr_array

from coherence_eval import Checkpoint, FloatArray, IntArray, Training
from coherence_eval_plugins.engines.convolution.columns import Architecture, Columns
from coherence_eval_plugins.engines.convolution.epochs import PairTrainer
from coherence_eval_plugins.engines.convolution.network import (
    Network,
    Stretches,
    Vocabulary,
    one_thread,
    prepare,
)
from coherence_eval_plugins.engines.convolution.ranking import NetworkRanking
from coherence_eval_plugins.engines.convolution.schedule import Schedule


@dataclass(frozen=True)
class PairSet:
    """Row i of `differences` is pair i's better order less its worse one, by stretch."""

    stretches: Stretches
    differences: csr_array

    @classmethod
    def of(cls, stretches: Stretches, counts: csr_array, pairs: IntArray) -> "PairSet":
        return cls(stretches, counts[pairs[:, 0]] - counts[pairs[:, 1]])

    def __getitem__(self, pairs: IntArray | slice) -> "PairSet":
        """Return these pairs, with only the stretches in which their orders differ."""
        own = self.differences[pairs]
        used, places = np.unique(own.indices, return_inverse=True)
        compact = csr_array((own.data, places, own.indptr), shape=(own.shape[0], len(used)))
        return PairSet(self.stretches[used], compact)

    def __len__(self) -> int:
        return int(self.differences.shape[0])


class Trainer(PairTrainer[Network, PairSet]):
    def __init__(self, tokens: int, architecture: Architecture, schedule: Schedule, seed: int):
        make = partial(Network, tokens, architecture, seed)
        super().__init__(make, architecture.device, schedule, seed)
        self.architecture = architecture

    def _batches(self, train: PairSet, generator: np.random.Generator) -> list[IntArray]:
        return self._in_batches(generator.permutation(len(train)))

    def _step(self, train: PairSet, chosen: IntArray, generator: np.random.Generator) -> float:
        batch = train[chosen]
        if not len(batch.stretches):
            return float(len(batch))  # Every pair ties, and nothing can be learnt.
        rate = self.architecture.dropout
        draws = generator.integers(
            1 << 16, size=(len(batch.stretches), self.architecture.filters), dtype=np.uint16
        )
        values = self.network(batch.stretches, self.network.place(draws >= int(rate * (1 << 16))))
        values = values / (1 - rate)
        losses = np.maximum(1 - batch.differences @ values.detach().cpu().numpy(), 0)
        slopes = (losses > 0).astype(np.float32) / -len(batch)
        self.optimizer.zero_grad()
        torch.autograd.backward(values, self.network.place(batch.differences.T @ slopes))
        self.optimizer.step()
        return float(losses.sum())

    def _margins(self, pairs: PairSet) -> FloatArray:
        margins: FloatArray = pairs.differences @ self.network.values(pairs.stretches)
        return margins


def pair_sets(
    training: Training[Columns], schedule: Schedule, vocabulary: Vocabulary
) -> tuple[PairSet, PairSet]:
    inputs, train, dev = schedule.sides(training)
    stretches, counts = prepare(inputs, vocabulary)
    return PairSet.of(stretches, counts, train), PairSet.of(stretches, counts, dev)[:]


def train(training: Training[Columns], schedule: Schedule) -> NetworkRanking:
    vocabulary = Vocabulary(t for item in training.inputs for bag in item.bags for t in bag)
    checkpoint = Checkpoint(training.checkpoints, Trainer, training, schedule)
    with one_thread():
        trainer = Trainer(len(vocabulary), training.inputs[0].architecture, schedule, training.seed)
        trainer.finish(checkpoint, partial(pair_sets, training, schedule, vocabulary))
    return NetworkRanking(trainer.best, vocabulary, trainer.history)
