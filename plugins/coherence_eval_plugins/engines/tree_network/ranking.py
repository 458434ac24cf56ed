"""A trained network, and its arrays for a model file. Importing this loads torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from coherence_eval import Arrays, Epoch, FloatArray
from coherence_eval_plugins.engines.convolution.epochs import weights_of, with_weights
from coherence_eval_plugins.engines.convolution.network import one_thread
from coherence_eval_plugins.engines.tree_network.graphs import NODE_FEATURES, Graphs
from coherence_eval_plugins.engines.tree_network.network import Network, Sizes


@dataclass(frozen=True)
class TreeRanking:
    """It scores each graph alone, in double precision on the CPU, so equal graphs tie exactly."""

    network: Network
    history: Sequence[Epoch] = ()

    def score(self, item: Graphs) -> FloatArray:
        with one_thread(), torch.inference_mode():
            return np.array([self.network([graph]).item() for graph in item.orders])

    def arrays(self) -> Arrays:
        names = np.array(self.network.kind_names, dtype=np.str_)
        return weights_of(self.network) | {"kind_names": names}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        (features, _), (rounds, hidden) = arrays["features"].shape, arrays["biases"].shape
        if features < NODE_FEATURES or not hidden:
            raise ValueError("the network's features have the wrong shape")
        sizes = Sizes(features - NODE_FEATURES, hidden, rounds)
        return cls(with_weights(Network(arrays["kind_names"].tolist(), sizes, seed=0), arrays))
