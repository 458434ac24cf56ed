"""Spreading work over processes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from coherence_eval.progress import track

T = TypeVar("T")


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
