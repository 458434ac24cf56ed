"""How close each sentence keeps to the subject of those before it."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

REACH = 12
"""How many sentences back a sentence is compared."""

_OPENING = 3


def subjects(topics: Floats) -> Floats:
    """Compare each sentence's topic vectors, [sentences, views, width], with the earlier ones'."""
    topics = _unit(topics)
    cues = np.zeros((*topics.shape[:2], 6), np.float32)
    for row in range(1, len(topics)):
        own, earlier = topics[row], topics[max(row - REACH, 0) : row]
        cosines, latest = (earlier * own).sum(axis=2), _unit(own + earlier[-1])
        cues[row] = np.column_stack(
            [
                cosines[-1],
                cosines.max(axis=0),
                cosines[-2:].mean(axis=0),
                (_unit(earlier.sum(axis=0)) * own).sum(axis=1),
                (_unit(earlier[:_OPENING].sum(axis=0)) * own).sum(axis=1),
                (_unit(earlier[:-1].sum(axis=0)) * latest).sum(axis=1),
            ]
        )
    return cues.reshape(len(topics), -1)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
