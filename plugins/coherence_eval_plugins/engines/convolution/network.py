"""The network. Importing this loads torch.

Nil embeds as zero and a cell as the sum of its tokens, so a filter's response to a window is its
bias plus one look-up for each token there. By default the output weights are the same for every
pool, so the network reads a grid of any size and cannot see the order of the columns.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import prod
from typing import Any, Self

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from torch.nn import Parameter

from coherence_eval import FloatArray
from coherence_eval_plugins.engines.convolution.columns import Architecture, Columns, Tokens
from coherence_eval_plugins.engines.convolution.kernels import look_up, max_pool
from coherence_eval_plugins.engines.convolution.meanings import Meanings
from coherence_eval_plugins.engines.convolution.pools import (
    FIRST_BAG,
    Pools,
    count_joined_pools,
    count_pools,
    distinct_rows,
    in_parts,
    merge,
)

_EMBEDDING_RANGE = 0.01
_STRETCHES_AT_ONCE = 4096


class Vocabulary:
    """The tokens seen in training. Number 0 is the padding around a column."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = sorted(set(tokens))
        self._numbers = {token: number for number, token in enumerate(self.tokens, 1)}

    def __len__(self) -> int:
        return len(self.tokens) + 1

    def cells(self, bags: Sequence[Tokens]) -> csr_array:
        """Return a row of known tokens for nil, for the padding, and for each bag."""
        rows = [[], [0], *([self._numbers[t] for t in bag if t in self._numbers] for bag in bags)]
        members = np.array([number for row in rows for number in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        ones = np.ones(len(members), dtype=np.int8)
        return csr_array((ones, members, starts), shape=(len(rows), len(self)))


@dataclass(frozen=True)
class Stretches:
    """Stretch t has the windows `windows[t]`. Row u of `tokens` holds window u's look-ups.

    `positions[t]` chooses its output weights, where each pool has its own.
    """

    windows: NDArray[np.int32]
    tokens: csr_array
    positions: NDArray[np.int32] | None = None
    meanings: Meanings | None = None

    @classmethod
    def of(
        cls,
        stretches: NDArray[np.int32],
        cells: csr_array,
        words: Sequence[Tokens],
        shape: Architecture,
    ) -> Self:
        positions = None
        if shape.positions:
            stretches, positions = stretches[:, :-1], stretches[:, -1].copy()
        different, windows = distinct_rows(sliding_window_view(stretches, shape.window, axis=1))
        tokens = hstack([cells[own] for own in different.T], format="csr")
        meanings = Meanings.of(different, words, shape.vector_size) if shape.vector_size else None
        return cls(windows, tokens, positions, meanings)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> "Stretches":
        own = self.windows[chosen]
        used, places = np.unique(own, return_inverse=True)
        positions = None if self.positions is None else self.positions[chosen]
        windows = places.reshape(own.shape).astype(np.int32)
        return Stretches(
            windows, self.tokens[used], positions, self.meanings and self.meanings[used]
        )

    def __len__(self) -> int:
        return len(self.windows)


def prepare(items: Sequence[Columns], vocabulary: Vocabulary) -> tuple[Stretches, csr_array]:
    """Return the different stretches of all the items, and their counts in each order."""
    bags = sorted({bag for item in items for bag in zip(item.bags, item.words, strict=True)})
    numbers = {bag: number for number, bag in enumerate(bags, FIRST_BAG)}
    parts: list[Pools] = []
    shape = items[0].architecture
    count = count_joined_pools if shape.positions else count_pools
    for item in items:
        own = np.array(
            [numbers[bag] for bag in zip(item.bags, item.words, strict=True)], dtype=np.int64
        )
        parts += (count(part, own) for part in in_parts(item))
    pools = parts[0] if len(parts) == 1 else merge(parts)
    del parts
    cells = vocabulary.cells([tokens for tokens, _ in bags])
    return Stretches.of(pools.stretches, cells, [words for _, words in bags], shape), pools.counts


class Network(torch.nn.Module):
    def __init__(self, tokens: int, architecture: Architecture, seed: int) -> None:
        super().__init__()
        generator = np.random.default_rng(seed)
        window, size, filters = architecture.window, architecture.embedding, architecture.filters

        def uniform(limit: float, *shape: int) -> Parameter:
            return Parameter(torch.from_numpy(generator.uniform(-limit, limit, shape)).float())

        self.embeddings = uniform(_EMBEDDING_RANGE, tokens, size)
        # Glorot's ranges, which the published models had from Keras.
        self.filters = uniform((6 / (window * (size + filters))) ** 0.5, window, size, filters)
        self.biases = Parameter(torch.zeros(filters))
        outputs = (architecture.positions, filters) if architecture.positions else (filters,)
        self.output = uniform((6 / (prod(outputs) + 1)) ** 0.5, *outputs)
        if architecture.vector_size:
            self.projection = uniform(_EMBEDDING_RANGE, architecture.vector_size, size)

    def forward(self, stretches: Stretches, kept: torch.Tensor | None = None) -> torch.Tensor:
        """Return each stretch's value. `kept` scales its pooled features, for dropout."""
        table = (self.embeddings @ self.filters).flatten(0, 1)
        responses = look_up(table, stretches.tokens)
        if meanings := stretches.meanings:
            vectors = self.place(meanings.vectors).to(table.dtype)
            table = (vectors @ (self.projection @ self.filters)).flatten(0, 1)
            responses = responses + look_up(table, meanings.look_ups())
        pooled = max_pool(responses, self.place(stretches.windows.T.copy()))
        features = (pooled + self.biases).relu_()  # Both commute with the maximum.
        features = features if kept is None else features * kept
        if stretches.positions is None:
            return torch.mv(features, self.output)
        return (features * self.output.index_select(0, self.place(stretches.positions))).sum(dim=1)

    def place(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self.output.device)

    def values(self, stretches: Stretches) -> FloatArray:
        with torch.no_grad():
            parts = [
                self(stretches[start : start + _STRETCHES_AT_ONCE]).cpu().numpy()
                for start in range(0, len(stretches), _STRETCHES_AT_ONCE)
            ]
        return np.concatenate(parts, dtype=np.float64)


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums depend on the number of threads, and `--jobs` must change no score."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
