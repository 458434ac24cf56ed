"""What the runner hands to a task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from coherence_eval.arrays import IntArray
from coherence_eval.documents import Document
from coherence_eval.log import Log
from coherence_eval.models import Model
from coherence_eval.workers import Workers

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """The documents, already annotated, and the models. `key` is the task's key in the spec."""

    key: str
    documents: Sequence[Document]
    models: Mapping[str, Model]
    seed: int
    log: Log
    _workers: Workers

    def map(
        self, function: Callable[..., T], arguments: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]:
        """Return `function(*each)` for each of `arguments`, using the run's workers."""
        return self._workers.map(function, arguments, f"{self.key}: {label}")

    def encode(
        self, model: str, documents: Sequence[Document], orders: Sequence[IntArray]
    ) -> list[Any]:
        """Encode each document's orders for the model with this key."""
        arguments = list(zip(documents, orders, strict=True))
        return self.map(self.models[model].encode, arguments, f"encoding for {model}")
