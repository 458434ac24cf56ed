"""Training the network on pairs. Importing this loads torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from coherence_eval import Checkpoint, FloatArray, IntArray, Training
from coherence_eval_plugins.engines.convolution.epochs import PairTrainer
from coherence_eval_plugins.engines.convolution.network import one_thread
from coherence_eval_plugins.engines.convolution.schedule import Schedule
from coherence_eval_plugins.engines.tree_network.graphs import Architecture, Graph, Graphs
from coherence_eval_plugins.engines.tree_network.network import Network, Sizes
from coherence_eval_plugins.engines.tree_network.ranking import TreeRanking

_PAIRS_TOGETHER = 4


@dataclass(frozen=True)
class GraphPairs:
    """Each of `pairs` is the number of the better graph, and that of the worse."""

    graphs: Sequence[Graph]
    pairs: IntArray

    def __getitem__(self, chosen: IntArray) -> "GraphPairs":
        """Return these pairs, with only their own graphs."""
        used, places = np.unique(self.pairs[chosen], return_inverse=True)
        return GraphPairs([self.graphs[each] for each in used], places.reshape(-1, 2))

    def __len__(self) -> int:
        return len(self.pairs)


class TreeTrainer(PairTrainer[Network, GraphPairs]):
    def __init__(self, kinds: set[str], shape: Architecture, schedule: Schedule, seed: int) -> None:
        sizes = Sizes(shape.vector_size, shape.hidden, shape.rounds)
        super().__init__(partial(Network, kinds, sizes, seed), shape.device, schedule, seed)
        self.architecture = shape

    def _batches(self, train: GraphPairs, generator: np.random.Generator) -> list[IntArray]:
        """Keep a few pairs of one better graph together, so that it is computed once for them."""
        turns = generator.permutation(len(train))
        turns = turns[train.pairs[turns, 0].argsort(kind="stable")]
        groups = generator.permutation(len(train))[np.arange(len(train)) // _PAIRS_TOGETHER]
        return self._in_batches(turns[groups.argsort(kind="stable")])

    def _step(self, train: GraphPairs, chosen: IntArray, generator: np.random.Generator) -> float:
        batch, rate = train[chosen], self.architecture.dropout
        shape = (sum(len(each.openers) for each in batch.graphs), self.architecture.hidden)
        kept = (generator.random(shape, dtype=np.float32) >= rate) / np.float32(1 - rate)
        losses = (1 - self._margins_of(batch, kept)).relu()
        self.optimizer.zero_grad()
        torch.autograd.backward(losses.mean())
        self.optimizer.step()
        return float(losses.detach().sum())

    def _margins(self, pairs: GraphPairs) -> FloatArray:
        with torch.no_grad():
            batches = self._in_batches(np.arange(len(pairs)))
            margins = [self._margins_of(pairs[each]).cpu().numpy() for each in batches]
        return np.concatenate(margins, dtype=np.float64)

    def _margins_of(self, batch: GraphPairs, kept: NDArray[Any] | None = None) -> torch.Tensor:
        scores: torch.Tensor = self.network(batch.graphs, kept)
        better, worse = torch.from_numpy(batch.pairs).to(scores.device).T
        return scores[better] - scores[worse]


def _pair_sets(training: Training[Graphs], schedule: Schedule) -> tuple[GraphPairs, GraphPairs]:
    inputs, train, dev = schedule.sides(training)
    graphs = [graph for item in inputs for graph in item.orders]
    return GraphPairs(graphs, train), GraphPairs(graphs, dev)


def train(training: Training[Graphs], schedule: Schedule) -> TreeRanking:
    kinds = {kind for item in training.inputs for graph in item.orders for kind in graph.kinds}
    checkpoint = Checkpoint(training.checkpoints, TreeTrainer, training, schedule)
    with one_thread():
        trainer = TreeTrainer(kinds, training.inputs[0].architecture, schedule, training.seed)
        trainer.finish(checkpoint, partial(_pair_sets, training, schedule))
    return TreeRanking(trainer.best, trainer.history)
