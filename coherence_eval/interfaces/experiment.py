"""What the runner hands to a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from coherence_eval.base.arrays import IntArray
from coherence_eval.base.log import Log
from coherence_eval.base.records import Protocol
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.model import Model

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Experiment(ABC):
    """The documents, already annotated, and the models. `key` is the task's key in the spec.

    A task passes `checkpoints` on in each `Training`.
    """

    key: str
    documents: Sequence[Document]
    models: Mapping[str, Model]
    seed: int
    log: Log
    checkpoints: Path
    protocol: Protocol

    @abstractmethod
    def encode(
        self, model: str, documents: Sequence[Document], orders: Sequence[IntArray]
    ) -> list[Any]:
        """Encode each document's orders for the model with this key."""

    @abstractmethod
    def map(
        self, function: Callable[..., T], arguments: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]:
        """Return `function(*each)` for each of `arguments`, using the run's workers."""

    @abstractmethod
    def annotate(self, documents: Sequence[Document]) -> Sequence[Document]:
        """Return new texts with the layers that the models need.

        Layers that depend on the order of the sentences are added later, by `encode`.
        """

    @abstractmethod
    def reorder(self, document: Document, orders: IntArray) -> list[Document]:
        """Return the document in each order, with its layers as the task's `protocol` has them."""

    @abstractmethod
    def map_orders(
        self,
        function: Callable[[Document], T],
        documents: Sequence[Document],
        orders: Sequence[IntArray],
    ) -> list[list[T]]:
        """Return `function` of each order that `reorder` gives of each document, by the workers."""
