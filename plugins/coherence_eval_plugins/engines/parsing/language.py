"""The frozen language model's states, compressed, for the relations without a connective."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from coherence_eval import FloatArray
from coherence_eval_plugins.engines.annotating.notes import Notes
from coherence_eval_plugins.engines.probe.base_model import BASE, base_folder

_COMPONENTS, _LENGTH = 128, 5
_LAYER = 2  # Of those that the network gives.


def states_of(text: Sequence[Notes]) -> FloatArray:
    """Return the mean state of each sentence, and that of its opening, as read in this order."""
    from coherence_eval_plugins.engines.probe.network import TAPS
    from coherence_eval_plugins.engines.probe.probing import open_network
    from coherence_eval_plugins.engines.probe.reading import POOLS, read, tokenised

    network = open_network(base_folder(BASE), "cpu", "int8")
    sentences = tokenised(network, [each.text for each in text])
    rows = np.concatenate([own for own, _ in read(network, sentences)])
    width = network.embed(np.zeros(1, np.int64)).shape[1]
    pools = rows[:, [POOLS.index("all"), POOLS.index("joints")], : len(TAPS) * width]
    states = pools.reshape(len(rows), 2, len(TAPS), width)[:, :, _LAYER]
    return np.asarray(states / np.linalg.norm(states, axis=2, keepdims=True), float).reshape(
        len(rows), -1
    )


class Compression(NamedTuple):
    centre: FloatArray
    axes: FloatArray

    @classmethod
    def fit(cls, states: FloatArray) -> Self:
        from sklearn.decomposition import PCA

        spread = states.std(axis=0) + 1e-6
        found = PCA(min(_COMPONENTS, *states.shape), random_state=0).fit(states / spread)
        axes = _LENGTH * found.components_ / np.sqrt(found.explained_variance_.sum())
        return cls(states.mean(axis=0), (axes / spread).T)

    def of_pairs(self, states: FloatArray) -> FloatArray:
        """Return a row for each sentence with the next."""
        own = (states - self.centre) @ self.axes
        return np.hstack([own[:-1], own[1:]])
