"""The vectors of the entities under the network's windows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from coherence_eval_plugins.engines.convolution.columns import Tokens
from coherence_eval_plugins.engines.convolution.pools import FIRST_BAG
from coherence_eval_plugins.support.word_vectors import Floats, word_vectors


@dataclass(frozen=True)
class Meanings:
    """Window u has the entity `vectors[owners[u]]` at each offset where `filled[u]` is true."""

    vectors: Floats
    owners: NDArray[np.int32]
    filled: NDArray[np.bool_]

    @classmethod
    def of(cls, windows: NDArray[np.int32], words: Sequence[Tokens], size: int) -> Self:
        """`windows` hold cells by number, and `words` are those of each bag's entity."""
        numbers: dict[Tokens, int] = {(): 0}
        of_cells = [0] * FIRST_BAG + [numbers.setdefault(own, len(numbers)) for own in words]
        entities = np.array(of_cells, dtype=np.int32)[windows]
        vectors = np.array([entity_vector(own)[:size] for own in numbers])
        # Padding parts the columns, so no window reaches two entities.
        return cls(vectors, entities.max(axis=1), entities > 0)

    def __getitem__(self, windows: NDArray[Any]) -> "Meanings":
        used, owners = np.unique(self.owners[windows], return_inverse=True)
        return Meanings(self.vectors[used], owners.astype(np.int32), self.filled[windows])

    def look_ups(self) -> csr_array:
        """Return each window's look-ups in a table of the offsets by the vectors."""
        windows, offsets = np.nonzero(self.filled)
        wanted = (offsets * len(self.vectors) + self.owners[windows]).astype(np.int32)
        starts = np.concatenate([[0], self.filled.sum(axis=1)]).cumsum(dtype=np.int32)
        shape = (len(self.filled), self.filled.shape[1] * len(self.vectors))
        return csr_array((np.ones(len(wanted), dtype=np.int8), wanted, starts), shape=shape)


def entity_vector(words: Tokens) -> Floats:
    """Return the direction of the words' mean, or zeros if none of them has a vector."""
    total: Floats = word_vectors(words).sum(axis=0)
    return total / (np.linalg.norm(total) or 1)
