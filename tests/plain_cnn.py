"""The CNN as the papers give it, in torch's own layers: the oracle, and the benchmark's baseline.

It embeds every cell of every column, nil or not, and convolves them all.
"""

import numpy as np
import torch
from torch.nn import functional


def dense(item, order, vocabulary):
    """Return token numbers by column, place and token of a cell. 0 is padding, -1 nothing."""
    window, pool = item.architecture.window, item.architecture.pool
    height = item.orders.shape[1]
    windows = -(-(height + window - 1) // pool) * pool
    numbers = {token: number for number, token in enumerate(vocabulary.tokens, 1)}
    bags = np.full((len(item.bags), max(map(len, item.bags), default=1)), -1)
    for row, bag in zip(bags, item.bags, strict=True):
        row[: len(bag)] = [numbers.get(token, -1) for token in bag]
    cells = np.full((item.width, windows + window - 1, bags.shape[1]), -1)
    cells[:, : window - 1, 0] = cells[:, window - 1 + height :, 0] = 0
    places = item.only(slice(order, order + 1)).places()[0]
    cells[item.columns, places + window - 1] = bags[item.contents]
    return torch.from_numpy(cells)


def score(network, cells, pool, dropout=0.0):
    table = functional.pad(network.embeddings, (0, 0, 1, 0))
    embedded = functional.embedding_bag(cells.flatten(0, 1) + 1, table, mode="sum")
    embedded = embedded.view(*cells.shape[:2], table.shape[1]).transpose(1, 2)
    responses = functional.conv1d(embedded, network.filters.permute(2, 1, 0), network.biases)
    pooled = functional.dropout(functional.max_pool1d(responses.relu(), pool), dropout)
    return pooled.sum(dim=(0, 2)) @ network.output
