"""Loading a model once, however many threads ask for it at the same moment."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

# One lock serves all, as transformers changes state of the whole process while it loads.
_LOADING = RLock()


def loaded_once(load: Callable[P, T]) -> Callable[P, T]:
    """Keep the last two results."""
    kept = cast(Callable[P, T], lru_cache(maxsize=2)(load))

    @wraps(load)
    def locked(*arguments: P.args, **keywords: P.kwargs) -> T:
        with _LOADING:
            return kept(*arguments, **keywords)

    return locked
