"""What a task sees of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from coherence_eval.base.arrays import Arrays, IntArray
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import Layer
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.scorers import Scorer


class Model(ABC):
    """What a task sees of a model. It encodes each document once, and reuses that in every fold."""

    @property
    @abstractmethod
    def components(self) -> tuple[Component, ...]:
        """The components that it is made of."""

    @property
    def needs(self) -> frozenset[Layer]:
        """The layers that it reads."""
        return frozenset(layer for component in self.components for layer in component.needs)

    @property
    def reads_fields(self) -> frozenset[str]:
        """The columns of a text's row that a task should leave for it to see."""
        return frozenset(name for component in self.components for name in component.reads_fields)

    @property
    def learns(self) -> bool:
        """Whether `fit` reads its training. If not, a task need not encode the training side."""
        return True

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        """Let its scorers work ahead on what `encode` is about to get."""
        for scorer in (each for each in self.components if isinstance(each, Scorer)):
            with blamed(scorer, documents):
                scorer.prepare(documents, orders)

    @abstractmethod
    def encode(self, document: Document, orders: IntArray) -> Any:
        """Do all the work on these orders that needs no training. A task passes the result on."""

    def encode_many(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> list[Any]:
        """Encode a batch of documents, which may be faster than one at a time."""
        self.prepare(documents, orders)
        return list(map(self.encode, documents, orders))

    @abstractmethod
    def fit(self, training: Training[Any]) -> Ranking[Any]:
        """Learn from encoded documents, and return what scores them."""

    def save(self, ranking: Ranking[Any]) -> Arrays:
        """Return the arrays from which `load` restores a ranking that `fit` gave."""
        return self._ranker.save(ranking)

    def load(self, arrays: Arrays) -> Ranking[Any]:
        """Restore a ranking from what `save` gave."""
        return self._ranker.load(arrays)

    @property
    def _ranker(self) -> Ranker:
        return [each for each in self.components if isinstance(each, Ranker)][-1]

    def grid(self, document: Document) -> Grid | None:
        """Return the document's grid, if the model has exactly one."""
        return None

    def features(self, encoded: Any) -> Features | None:
        """Return an encoding's features, with its first order in row 0, if it is one such set."""
        return encoded if isinstance(encoded, Features) else None
