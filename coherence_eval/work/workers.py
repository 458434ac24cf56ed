"""Doing pieces of work here, in other processes or on a cluster, unless they are in the cache."""

import gc
import signal
import sys
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from coherence_eval.base.errors import CohEvalError, WorkerError
from coherence_eval.base.log import logger
from coherence_eval.base.progress import track
from coherence_eval.work.cache import Cache, open_cache
from coherence_eval.work.storing import NotStorableError

if TYPE_CHECKING:
    from coherence_eval.work.cluster import Cluster

T = TypeVar("T")
Arguments = Sequence[tuple[Any, ...]]

_ITEMS_IN_A_BATCH = 16
_MOST_DEATHS = 3


def batched(items: Iterable[T], size: int = _ITEMS_IN_A_BATCH) -> Iterator[list[T]]:
    """Batches do not depend on the number of workers, so neither can the results."""
    batch: list[T] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
    except CohEvalError:
        yield from [batch] if batch else ()  # What was read before a faulty row still counts.
        raise
    yield from [batch] if batch else ()


class Keeping(ABC, Generic[T]):
    """How a function's results go into the cache. Each method also gets the call's arguments."""

    least_seconds = 0.0
    """Quicker work is not worth its room."""

    @abstractmethod
    def key(self, arguments: tuple[Any, ...]) -> str: ...

    @abstractmethod
    def dump(self, result: T, arguments: tuple[Any, ...]) -> Any: ...

    @abstractmethod
    def load(self, stored: Any, arguments: tuple[Any, ...]) -> T: ...


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    cluster: "Cluster | None" = None
    cache: Cache = field(default_factory=Cache)
    checkpoints: Path = Path()

    @property
    def are_elsewhere(self) -> bool:
        return self.jobs != 1 or self.cluster is not None

    def map(
        self,
        function: Callable[..., T],
        arguments: Arguments,
        label: str,
        keeping: Keeping[T] | None = None,
    ) -> list[T]:
        """Return `function(*each)` for each of `arguments`, in their order."""
        return list(track(self.each(function, arguments, keeping), label, len(arguments)))

    def each(
        self, function: Callable[..., T], arguments: Arguments, keeping: Keeping[T] | None = None
    ) -> Iterator[T]:
        """Yield the results as they are ready. Each is kept at once, so a stopped run can go on."""
        if keeping is None or not self.cache.keeps:
            yield from (result for result, _ in self._compute(function, arguments))
            return
        keys = list(map(keeping.key, arguments))
        known = {
            place: keeping.load(stored, arguments[place])
            for place, key in enumerate(keys)
            if (stored := self.cache.get(key)) is not None
        }
        fresh = self._compute(function, [a for i, a in enumerate(arguments) if i not in known])
        for place, key in enumerate(keys):
            if place not in known:
                known[place], seconds = next(fresh)
                if seconds >= keeping.least_seconds:
                    with suppress(NotStorableError):
                        self.cache.set(key, keeping.dump(known[place], arguments[place]))
            yield known.pop(place)
        next(fresh, None)  # So that joblib sees its work through, and does not warn.

    def _compute(
        self, function: Callable[..., T], arguments: Arguments
    ) -> Iterator[tuple[T, float]]:
        if self.cluster:
            return self.cluster.each(_timed, [(function, *each) for each in arguments])
        if self.jobs == 1 or len(arguments) < 2:
            return (_timed(function, *each) for each in arguments)
        return self._in_processes(function, arguments)

    def _in_processes(
        self, function: Callable[..., T], arguments: Arguments
    ) -> Iterator[tuple[T, float]]:
        from concurrent.futures.process import BrokenProcessPool

        from joblib import Parallel, delayed

        # Joblib replaces a worker that grew, say by a second model. No work is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
        done = deaths = 0
        while done < len(arguments):
            calls = (delayed(_in_a_worker)(function, *each) for each in arguments[done:])
            try:
                for result in Parallel(n_jobs=self.jobs, return_as="generator")(calls):
                    done += 1
                    yield result
            except BrokenProcessPool as error:
                if (deaths := deaths + 1) == _MOST_DEATHS:
                    raise WorkerError(
                        f"worker processes died {deaths} times, perhaps for want of memory; try "
                        f"fewer --jobs. The last time: {' '.join(str(error).split())}"
                    ) from error
                logger.warning("a worker process died, so its work is done again")


def collect_seldom() -> None:
    """A corpus is millions of small objects without cycles, which it would keep walking."""
    gc.set_threshold(1_000_000)


def _in_a_worker(function: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    collect_seldom()
    return _timed(function, *arguments)


def _timed(function: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    began = perf_counter()
    return function(*arguments), perf_counter() - began


class _Terminated(BaseException):
    """No `SystemExit`, which would be blamed on the plugin that was at work."""


@contextmanager
def _ending_on_sigterm() -> Iterator[None]:
    """By default the signal ends this process alone, and leaves its workers and its drafts."""

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise _Terminated

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield  # The program that calls us has its own plan.
        return
    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except _Terminated:
        if "joblib" in sys.modules:
            from joblib.externals.loky import get_reusable_executor

            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
        raise SystemExit(128 + signal.SIGTERM) from None
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def open_workers(jobs: int, scheduler: str | None, *, cache: bool) -> Iterator[Workers]:
    if jobs < 1 and jobs != -1:
        raise ValueError(f"jobs must be 1 or more, or -1 for all cores, not {jobs}")
    with _ending_on_sigterm(), open_cache(lasting=cache) as (store, checkpoints):
        if scheduler is None:
            yield Workers(jobs, None, store, checkpoints)
            return
        from coherence_eval.work.cluster import connect

        with connect(scheduler) as cluster:
            yield Workers(jobs, cluster, store, checkpoints)
