"""Work on a Dask cluster."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from itertools import islice
from threading import Thread
from typing import Any, TypeVar

from coherence_eval.base.errors import WorkerError

T = TypeVar("T")

_SECONDS_TO_ANSWER = 10
_CALLS_FOR_A_THREAD = 4


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    try:
        from distributed import Client
    except ImportError:
        raise WorkerError(
            "a scheduler needs coh-eval's extra `dask`; run `pip install '.[dask]'` in a clone"
        ) from None
    try:
        client = _within_the_time(
            lambda: Client(address, timeout=_SECONDS_TO_ANSWER, set_as_default=False)
        )
    except (OSError, RuntimeError, ValueError) as error:
        cause = error.__cause__ or error
        raise WorkerError(
            f"the scheduler at {address} does not answer ({cause}); give the address that "
            "`dask scheduler` prints, such as tcp://HOST:8786"
        ) from error
    try:
        yield Cluster(client, address)
    finally:
        with suppress(OSError):
            client.close(timeout=_SECONDS_TO_ANSWER)


def _within_the_time(start: Callable[[], T]) -> T:
    """Dask's own timeout ends with the connection, so a server that says nothing would hang it."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(start())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=attempt, daemon=True).start()
    try:
        return outcome.result(_SECONDS_TO_ANSWER + 2)
    except TimeoutError:
        raise OSError("it is silent") from None


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def require(self, names: Iterable[str]) -> None:
        """Check that each worker has those of the names that are packages here, in our versions."""

        # Nested, so that it travels whole to a worker that lacks coh-eval itself.
        def installed(names: Iterable[str]) -> dict[str, str]:
            found = {}
            for name in names:
                with suppress(PackageNotFoundError, ValueError):
                    found[name] = version(name).partition("+")[0]  # Torch names its build there.
            return found

        ours = installed({"coh-eval", *names})
        with self._while_it_answers():
            self._threads()
            by_worker = self._client.run(installed, list(ours))
        for worker, theirs in sorted(by_worker.items()):
            for name in sorted(name for name in ours if theirs.get(name) != ours[name]):
                has = f"has {name} {theirs[name]}" if name in theirs else f"lacks {name}"
                raise WorkerError(f"the worker {worker} {has}; install {name} {ours[name]} there")

    def each(self, function: Callable[..., T], arguments: Sequence[tuple[Any, ...]]) -> Iterator[T]:
        """Yield the results in order. Dask gives a dead worker's share to the others."""
        import cloudpickle

        # The call goes as bytes, or the scheduler would need every plugin to look inside it.
        def call(packed: bytes) -> Any:
            own, given = pickle.loads(packed)
            return own(*given)

        def submit(given: tuple[Any, ...]) -> Any:
            return self._client.submit(call, cloudpickle.dumps((function, given)), pure=False)

        with self._while_it_answers():
            waiting = map(submit, arguments)
            running = deque(islice(waiting, _CALLS_FOR_A_THREAD * self._threads()))
            while running:
                yield self._result(running.popleft())
                running.extend(islice(waiting, 1))

    def _result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=_SECONDS_TO_ANSWER)
            except TimeoutError:
                self._threads()

    def _threads(self) -> int:
        from distributed.exceptions import WorkerStartTimeoutError

        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_TO_ANSWER)
        except WorkerStartTimeoutError:
            raise WorkerError(
                f"the scheduler at {self._address} has no worker; start some with "
                f"`dask worker {self._address} --nthreads 1`"
            ) from None
        return max(1, sum(self._client.nthreads().values()))

    @contextmanager
    def _while_it_answers(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise WorkerError(
                "one piece of work killed several workers, perhaps by its size"
            ) from error
        except ImportError as error:
            raise WorkerError(f"a worker lacks a plugin or a library ({error})") from error
        except (OSError, CancelledError) as error:
            raise WorkerError(f"the scheduler at {self._address} was lost ({error})") from error
