"""The shipped word vectors: words that mean much the same have vectors that point the same way."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coherence_eval import read_archive
from coherence_eval_plugins.support.spelling import plain

# Trained weights read these numbers, so other vectors would need a file of another name.
SHIPPED = Path(__file__).parents[1] / "weights" / "word-vectors.zip"
FORMAT, VERSION = "coh-eval word vectors", 1
SIZE = 96

Floats = NDArray[np.float32]


@cache
def _table() -> tuple[dict[str, int], Floats]:
    _, arrays = read_archive(SHIPPED, FORMAT, VERSION)
    vectors = arrays["vectors"].astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    words = arrays["words"].tobytes().decode().split("\n")
    return {word: row for row, word in enumerate(words)}, np.vstack([vectors, 0 * vectors[:1]])


def ranks(words: Iterable[str]) -> list[int]:
    """Return each word's place by frequency, from 0. An unknown word comes after all others."""
    rows = _table()[0]
    return [rows.get(plain(word).lower(), len(rows)) for word in words]


def word_vectors(words: Iterable[str]) -> Floats:
    """Return a row of length 1 for each word, or of zeros for an unknown one."""
    return _table()[1][ranks(words)]
