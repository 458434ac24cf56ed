"""The network. Importing this loads torch.

In each round, an edge makes a message from its own embedding and the states of its two clauses,
and each clause adds to its state what its edges say. A score is a mean over the clauses.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import Parameter

from coherence_eval_plugins.engines.tree_network.clauses import OPENERS
from coherence_eval_plugins.engines.tree_network.graphs import (
    COSINES,
    DISTANCES,
    FAMILIES,
    NODE_FEATURES,
    Graph,
)

_EMBEDDING_RANGE = 0.1
_SCALE = 10
"""A shuffle changes a mean only a little, and must come to lose by a margin of 1."""


@dataclass(frozen=True)
class Sizes:
    vector_size: int
    hidden: int
    rounds: int


class Network(torch.nn.Module):
    """A kind of edge that is not among `kinds` is read by its distance and cosines alone."""

    def __init__(self, kinds: Iterable[str], sizes: Sizes, seed: int) -> None:
        super().__init__()
        self.kind_names = sorted(set(kinds))
        self._numbers = {kind: number for number, kind in enumerate(self.kind_names, 1)}
        generator, hidden, rounds = np.random.default_rng(seed), sizes.hidden, sizes.rounds

        def uniform(limit: float, *shape: int) -> Parameter:
            return Parameter(torch.from_numpy(generator.uniform(-limit, limit, shape)).float())

        def matrix(*shape: int) -> Parameter:
            return uniform(shape[-2] ** -0.5, *shape)

        self.openers = Parameter(torch.zeros(OPENERS + 1, hidden))
        self.features = matrix(NODE_FEATURES + sizes.vector_size, hidden)
        self.kinds = Parameter(torch.zeros(len(self.kind_names) + 1, hidden))
        self.distances = uniform(_EMBEDDING_RANGE, len(FAMILIES) * DISTANCES, hidden)
        self.cosines = matrix(len(FAMILIES) * COSINES, hidden)
        self.sending = matrix(rounds, 2, hidden, hidden)
        self.updating = matrix(rounds, 3 * hidden, hidden)
        self.biases = Parameter(torch.zeros(rounds, hidden))
        self.output = uniform(1 / hidden, hidden)

    def forward(self, graphs: Sequence[Graph], kept: NDArray[Any] | None = None) -> torch.Tensor:
        """Return each graph's score. `kept` scales the clauses' first states, for dropout."""
        sizes = np.array([len(each.openers) for each in graphs])
        firsts = (sizes.cumsum() - sizes).repeat([len(each.ends) for each in graphs])
        sources, targets = map(self._indices, _joined(graphs, "ends").T + firsts)
        edges = self._edges(graphs)
        states = self.openers.index_select(0, self._indices(_joined(graphs, "openers")))
        states = states.addmm(self._floats(_joined(graphs, "features")), self.features)
        if kept is not None:
            states = states * self._floats(kept)
        for sending, updating, bias in zip(self.sending, self.updating, self.biases, strict=True):
            messages = edges + (states @ sending[0]).index_select(0, sources)
            messages = messages.add_((states @ sending[1]).index_select(0, targets)).relu_()
            heard = [
                torch.zeros_like(states).index_add_(0, e, messages) for e in (sources, targets)
            ]
            states = states + torch.addmm(bias, torch.cat([states, *heard], 1), updating).tanh()
        owners = self._indices(np.arange(len(graphs)).repeat(sizes))
        totals = states.new_zeros(len(graphs)).index_add_(0, owners, states @ self.output)
        return totals * self._floats(_SCALE / sizes)

    def _edges(self, graphs: Sequence[Graph]) -> torch.Tensor:
        families = _joined(graphs, "families").astype(np.int64)
        kinds = [
            np.array([self._numbers.get(kind, 0) for kind in each.kinds])[each.kind_of]
            for each in graphs
        ]
        cosines = np.zeros((len(families), len(FAMILIES), COSINES), dtype=np.float32)
        cosines[np.arange(len(families)), families] = _joined(graphs, "cosines")
        distances = self._indices(families * DISTANCES + _joined(graphs, "distances"))
        edges = self.kinds.index_select(0, self._indices(np.concatenate(kinds)))
        edges = edges + self.distances.index_select(0, distances)
        return edges.addmm(self._floats(cosines).flatten(1), self.cosines)

    def _indices(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array.astype(np.int64, order="C")).to(self.output.device)

    def _floats(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self.output)


def _joined(graphs: Sequence[Graph], name: str) -> NDArray[Any]:
    return np.concatenate([getattr(each, name) for each in graphs])
