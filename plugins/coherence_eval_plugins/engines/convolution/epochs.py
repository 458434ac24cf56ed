"""Training any network on pairs, epoch by epoch. Importing this loads torch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Sized
from math import isfinite, isnan
from typing import Generic, TypeVar

import numpy as np
import torch

from coherence_eval import Arrays, Checkpoint, Epoch, FloatArray, IntArray, TrainingError, track
from coherence_eval_plugins.engines.convolution.schedule import Schedule, best_epoch

Pairs = TypeVar("Pairs", bound=Sized)
Net = TypeVar("Net", bound=torch.nn.Module)


class PairTrainer(ABC, Generic[Net, Pairs]):
    """RMSprop on a hinge loss. `best` holds the weights of the best epoch, in double precision."""

    def __init__(self, make: Callable[[], Net], device: str, schedule: Schedule, seed: int) -> None:
        self.schedule, self.seed = schedule, seed
        self.network, self.best = make().to(device), make().double()
        self.optimizer = torch.optim.RMSprop(
            self.network.parameters(), lr=schedule.learning_rate, alpha=0.9, eps=1e-7
        )
        self.history: list[Epoch] = []

    @abstractmethod
    def _batches(self, train: Pairs, generator: np.random.Generator) -> Sequence[IntArray]:
        """Return the numbers of each step's pairs."""

    @abstractmethod
    def _step(self, train: Pairs, chosen: IntArray, generator: np.random.Generator) -> float:
        """Take a step on the chosen pairs' mean hinge loss, and return the sum of their losses."""

    @abstractmethod
    def _margins(self, pairs: Pairs) -> FloatArray:
        """Return by how much the better side of each pair wins."""

    def finish(self, checkpoint: Checkpoint, prepare: Callable[[], tuple[Pairs, Pairs]]) -> None:
        """Run the epochs that the checkpoint lacks. `prepare` gives the training and dev pairs."""
        if stored := checkpoint.load():
            self.resume(stored)
        if not self.schedule.is_over(self.history):
            sets = prepare()
            while not self.schedule.is_over(self.history):
                self.run_epoch(*sets)
                checkpoint.save(self.state())

    def run_epoch(self, train: Pairs, dev: Pairs) -> None:
        # Each epoch has random numbers of its own, so a resumed training draws the same ones.
        number = len(self.history) + 1
        generator = np.random.default_rng([self.seed, number])
        batches, total = self._batches(train, generator), 0.0
        for chosen in track(batches, f"epoch {number}{self._standing()}", len(batches)):
            total += self._step(train, chosen, generator)
            self._require_finite(total, number)
        dev_loss = dev_accuracy = None
        if len(dev):
            margins = self._margins(dev)
            dev_loss = float(np.maximum(1 - margins, 0).mean())
            dev_accuracy = float((margins > 0).mean())
            self._require_finite(dev_loss, number)
        self.history.append(Epoch(total / max(1, len(train)), dev_loss, dev_accuracy))
        if best_epoch(self.history) == number:
            self.best.load_state_dict(self.network.state_dict())

    def _in_batches(self, turns: IntArray) -> list[IntArray]:
        size = self.schedule.batch
        return [turns[start : start + size] for start in range(0, len(turns), size)]

    def _standing(self) -> str:
        best = max((each.dev_accuracy or 0 for each in self.history), default=0)
        return f", best dev accuracy {best:.1%}" if best else ""

    def _require_finite(self, loss: float, epoch: int) -> None:
        if not isfinite(loss):
            raise TrainingError(
                f"the network's loss became {loss} in epoch {epoch}: its weights overflowed at a "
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
                squares = torch.from_numpy(arrays[f"squares.{name}"]).to(weights.device)
                self.optimizer.state[weights] = {"step": torch.zeros(()), "square_avg": squares}


def weights_of(network: torch.nn.Module) -> dict[str, np.ndarray]:
    return {name: each.float().numpy() for name, each in network.state_dict().items()}


def with_weights(network: Net, arrays: Arrays) -> Net:
    """Fill the network from `weights_of` another, in double precision."""
    for name, weights in network.double().named_parameters():
        if arrays[name].shape != weights.shape:
            raise ValueError(f"the network's {name} have the wrong shape")
        weights.data.copy_(torch.from_numpy(arrays[name]))
    return network
