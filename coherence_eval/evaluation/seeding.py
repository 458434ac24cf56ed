"""Random numbers that depend on a seed and a name alone.

They come from a hash, so they are the same in every process and under every NumPy release.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def random_keys(count: int, *context: object) -> NDArray[np.uint64]:
    """Return random 64-bit numbers. The first ones do not depend on `count`."""
    message = "\0".join(map(str, context)).encode(errors="surrogatepass")
    return np.frombuffer(hashlib.shake_256(message).digest(8 * count), dtype="<u8")


def seeded_order(names: Iterable[str], *context: object) -> list[str]:
    """Return the distinct names in a random order, whatever order they came in.

    The `context`, such as a purpose and a seed, decides that order. Take the first few for a
    sample: two names keep their order whichever others are there.
    """
    return sorted(set(names), key=lambda name: (int(random_keys(1, *context, name)[0]), name))
