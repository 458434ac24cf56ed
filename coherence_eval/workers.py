"""Spreading work over processes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from coherence_eval.errors import CohEvalError
from coherence_eval.progress import track

T = TypeVar("T")

_ITEMS_IN_A_BATCH = 16


def batched(items: Iterable[T]) -> Iterator[list[T]]:
    """Batches do not depend on the number of workers, so neither can the results."""
    batch: list[T] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == _ITEMS_IN_A_BATCH:
                yield batch
                batch = []
    except CohEvalError:
        yield from [batch] if batch else ()  # What was read before a faulty row still counts.
        raise
    yield from [batch] if batch else ()


@dataclass(frozen=True)
class Workers:
    jobs: int = 1

    def map(
        self, function: Callable[..., T], arguments: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]:
        """Return `function(*each)` for each of `arguments`, in their order."""
        results: Iterable[T]
        if self.jobs == 1 or len(arguments) < 2:
            results = (function(*each) for each in arguments)
        else:
            from joblib import Parallel, delayed

            parallel = Parallel(n_jobs=self.jobs, return_as="generator")
            results = parallel(delayed(function)(*each) for each in arguments)
        return list(track(results, label, len(arguments)))
