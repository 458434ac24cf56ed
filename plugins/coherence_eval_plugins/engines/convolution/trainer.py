"""Training the network on pairs. Importing this loads torch."""

from dataclasses import dataclass
from math import isfinite, isnan

import numpy as np
import torch
from scipy.sparse import csr_array

from coherence_eval import Arrays, Checkpoint, Epoch, IntArray, Training, TrainingError, track
from coherence_eval_plugins.engines.convolution.columns import Architecture, Columns
from coherence_eval_plugins.engines.convolution.network import (
    Network,
    Stretches,
    Vocabulary,
    one_thread,
    prepare,
)
from coherence_eval_plugins.engines.convolution.ranking import NetworkRanking
from coherence_eval_plugins.engines.convolution.schedule import Schedule, best_epoch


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


class Trainer:
    def __init__(self, tokens: int, architecture: Architecture, schedule: Schedule, seed: int):
        self.architecture, self.schedule, self.seed = architecture, schedule, seed
        self.network = Network(tokens, architecture, seed).to(architecture.device)
        self.best = Network(tokens, architecture, seed).double()
        self.optimizer = torch.optim.RMSprop(
            self.network.parameters(), lr=schedule.learning_rate, alpha=0.9, eps=1e-7
        )
        self.history: list[Epoch] = []

    def run_epoch(self, train: PairSet, dev: PairSet) -> None:
        # Each epoch has random numbers of its own, so a resumed training draws the same ones.
        number, size = len(self.history) + 1, self.schedule.batch
        generator = np.random.default_rng([self.seed, number])
        turns, total = generator.permutation(len(train)), 0.0
        starts = range(0, len(train), size)
        for start in track(starts, f"epoch {number}{self._standing()}", len(starts)):
            total += self._step(train[turns[start : start + size]], generator)
            self._require_finite(total, number)
        dev_loss = dev_accuracy = None
        if len(dev):
            margins = dev.differences @ self.network.values(dev.stretches)
            dev_loss = float(np.maximum(1 - margins, 0).mean())
            dev_accuracy = float((margins > 0).mean())
            self._require_finite(dev_loss, number)
        self.history.append(Epoch(total / max(1, len(train)), dev_loss, dev_accuracy))
        if best_epoch(self.history) == number:
            self.best.load_state_dict(self.network.state_dict())

    def _step(self, batch: PairSet, generator: np.random.Generator) -> float:
        """Take a step on the batch's mean hinge loss, and return the sum of its losses."""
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

    def _standing(self) -> str:
        best = max((each.dev_accuracy or 0 for each in self.history), default=0)
        return f", best dev accuracy {best:.1%}" if best else ""

    def _require_finite(self, loss: float, epoch: int) -> None:
        if not isfinite(loss):
            raise TrainingError(
                f"the CNN's loss became {loss} in epoch {epoch}: its weights overflowed at a "
                f"learning_rate of {self.schedule.learning_rate:g}; lower that option of the ranker"
            )

    def state(self) -> Arrays:
        arrays = {"history": np.array(self.history, dtype=np.float64)}
        for name, weights in self.network.named_parameters():
            arrays[f"best.{name}"] = self.best.get_parameter(name).detach().float().numpy()
            if not self.schedule.is_over(self.history):
                squares = self.optimizer.state[weights].get("square_avg", torch.zeros_like(weights))
                arrays[f"last.{name}"] = weights.detach().cpu().numpy()
                arrays[f"squares.{name}"] = squares.cpu().numpy()
        return arrays

    def resume(self, arrays: Arrays) -> None:
        rows = arrays["history"].tolist()
        self.history = [Epoch(a, *(None if isnan(x) else x for x in rest)) for a, *rest in rows]
        for name, weights in self.network.named_parameters():
            self.best.get_parameter(name).data.copy_(torch.from_numpy(arrays[f"best.{name}"]))
            if not self.schedule.is_over(self.history):
                weights.data.copy_(torch.from_numpy(arrays[f"last.{name}"]))
                squares = self.network.place(arrays[f"squares.{name}"])
                self.optimizer.state[weights] = {"step": torch.zeros(()), "square_avg": squares}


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
        if stored := checkpoint.load():
            trainer.resume(stored)
        if not schedule.is_over(trainer.history):
            sets = pair_sets(training, schedule, vocabulary)
            while not schedule.is_over(trainer.history):
                trainer.run_epoch(*sets)
                checkpoint.save(trainer.state())
    return NetworkRanking(trainer.best, vocabulary, trainer.history)
