"""What a scorer can reach of the run that is calling it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from coherence_eval.base.log import Log


@dataclass(frozen=True)
class CurrentWork:
    """`log` ends in the run's results. `get` and `set` keep JSON values under a key in the user's
    cache, unless that is switched off, and any thread may call them. `get` may return None.
    """

    log: Log = field(default_factory=Log)
    get: Callable[[str], Any] = lambda key: None
    set: Callable[[str, Any], None] = lambda key, value: None


_current: ContextVar[CurrentWork] = ContextVar("current work")


def current_work() -> CurrentWork:
    """Return the work under way in this thread. Outside any, what it gets is kept nowhere."""
    return _current.get(None) or CurrentWork()


@contextmanager
def doing(work: CurrentWork) -> Iterator[None]:
    token = _current.set(work)
    try:
        yield
    finally:
        _current.reset(token)
