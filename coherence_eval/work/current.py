"""Giving the components of one piece of work a log and the user's cache, in any process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

from coherence_eval.base.current import CurrentWork, doing
from coherence_eval.base.log import Log
from coherence_eval.work.cache import Cache, open_cache
from coherence_eval.work.keys import key_of


@contextmanager
def working(*, lasting: bool) -> Iterator[Log]:
    """Yield the log of `current_work`. The cache is opened only if a component asks for it."""
    log, lock = Log(quiet=True), Lock()
    with ExitStack() as opened:
        open_once = cache(lambda: opened.enter_context(open_cache(lasting=lasting))[0])

        def store() -> Cache:
            with lock:
                return open_once()

        def get(key: str) -> Any:
            return store().get(key_of("component", key))

        def keep(key: str, value: Any) -> None:
            store().set(key_of("component", key), value)

        with doing(CurrentWork(log, get, keep)):
            yield log
