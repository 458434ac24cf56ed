"""The orders of sentences that a shuffle test compares."""

from itertools import count, permutations
from math import factorial

import numpy as np

from coherence_eval.base.arrays import IntArray
from coherence_eval.data.documents import Document
from coherence_eval.evaluation.seeding import random_keys


def count_shuffles(sentences: int, wanted: int, block: int = 1) -> int:
    """Return how many shuffles `draw_orders` gives a text of so many sentences."""
    blocks = -(-sentences // block)
    return min(wanted, factorial(min(blocks, 20)) - 1)


def draw_orders(document: Document, wanted: int, seed: int, block: int = 1) -> IntArray:
    """Return the original order in row 0, and then `wanted` distinct shuffles.

    A row lists the indices of the sentences as they are to be read. Runs of `block` sentences stay
    together. Where fewer shuffles exist, all of them are returned. They depend on the seed and the
    document's id and length alone, so every model and every process gets the same ones.
    """
    blocks = -(-len(document) // block)
    if count_shuffles(len(document), wanted + 1, block) <= wanted:
        block_orders = list(permutations(range(blocks)))
    else:
        block_orders = _sample(blocks, wanted, seed, document.id)
    sentences = np.array(block_orders)[:, :, None] * block + np.arange(block)
    orders: IntArray = sentences[sentences < len(document)].reshape(-1, len(document))
    return orders


def _sample(size: int, wanted: int, seed: int, name: str) -> list[tuple[int, ...]]:
    found = {tuple(range(size)): None}
    attempts = count()
    while len(found) <= wanted:
        keys = random_keys(wanted * size, "orders", seed, name, next(attempts))
        drawn = keys.reshape(wanted, size).argsort(axis=1, kind="stable")
        found |= dict.fromkeys(map(tuple, drawn.tolist()))
    return list(found)[: wanted + 1]
