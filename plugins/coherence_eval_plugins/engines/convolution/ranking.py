"""A trained network, and its arrays for a model file. Importing this loads torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from coherence_eval import Arrays, Epoch, FloatArray
from coherence_eval_plugins.engines.convolution.columns import Architecture, Columns
from coherence_eval_plugins.engines.convolution.epochs import weights_of, with_weights
from coherence_eval_plugins.engines.convolution.network import (
    Network,
    Vocabulary,
    one_thread,
    prepare,
)
from coherence_eval_plugins.engines.convolution.pools import in_parts


@dataclass(frozen=True)
class NetworkRanking:
    """It scores in double precision on the CPU, so that rounding decides no pair."""

    network: Network
    vocabulary: Vocabulary
    history: Sequence[Epoch] = ()

    def score(self, item: Columns) -> FloatArray:
        with one_thread():
            prepared = (prepare([part], self.vocabulary) for part in in_parts(item))
            return np.concatenate([counts @ self.network.values(own) for own, counts in prepared])

    def arrays(self) -> Arrays:
        return weights_of(self.network) | {
            "tokens": np.array(self.vocabulary.tokens, dtype=np.str_)
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        vocabulary = Vocabulary(arrays["tokens"].tolist())
        window, embedding, filters = arrays["filters"].shape
        # Pooling comes with each input, and dropout concerns the training alone.
        shape = Architecture(
            embedding=embedding,
            filters=filters,
            window=window,
            pool=1,
            dropout=0,
            device="cpu",
            positions=len(arrays["output"]) if arrays["output"].ndim == 2 else 0,
            vector_size=len(arrays.get("projection", ())),
        )
        return cls(with_weights(Network(len(vocabulary), shape, seed=0), arrays), vocabulary)
