"""Models: components put together into something that a task can train and ask for scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.arrays import Arrays, FloatArray, IntArray
from coherence_eval.components import (
    Component,
    FeatureScorer,
    Featurizer,
    GridScorer,
    Ranker,
    Scorer,
)
from coherence_eval.documents import Document, Layer
from coherence_eval.errors import PluginError
from coherence_eval.features import Features
from coherence_eval.grid import Grid
from coherence_eval.grid_maker import GridMaker
from coherence_eval.training import Input, Ranking, Training


class Model(ABC):
    """What a task sees of a model. It encodes each document once, and reuses that in every fold."""

    @property
    @abstractmethod
    def components(self) -> tuple[Component, ...]: ...

    @property
    def needs(self) -> frozenset[Layer]:
        return frozenset(layer for component in self.components for layer in component.needs)

    @property
    def learns(self) -> bool:
        """Whether `fit` reads its training. If not, a task need not encode the training side."""
        return True

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        """Let its scorers work ahead on what `encode` is about to get."""
        for scorer in (each for each in self.components if isinstance(each, Scorer)):
            scorer.prepare(documents, orders)

    @abstractmethod
    def encode(self, document: Document, orders: IntArray) -> Any:
        """Do all the work on these orders that needs no training. A task passes the result on."""

    @abstractmethod
    def fit(self, training: Training[Any]) -> Ranking[Any]:
        """Learn from encoded documents, and return what scores them."""

    def save(self, ranking: Ranking[Any]) -> Arrays:
        """Return the arrays from which `load` restores a ranking that `fit` gave."""
        return self._ranker.save(ranking)

    def load(self, arrays: Arrays) -> Ranking[Any]:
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


@dataclass(frozen=True)
class OnGrid(Model):
    maker: GridMaker

    def grid(self, document: Document) -> Grid:
        return self.maker.make(document)


@dataclass(frozen=True)
class GridModel(OnGrid):
    featurizer: Featurizer
    ranker: Ranker

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.maker.extractor, self.maker.roles, self.featurizer, self.ranker)

    def encode(self, document: Document, orders: IntArray) -> Any:
        encoded = self.featurizer.featurize(self.grid(document), orders)
        return _one_row_each(encoded, orders, self.featurizer, document)

    def fit(self, training: Training[Any]) -> Ranking[Any]:
        return self.ranker.fit(training)


class _Untrained(Model):
    """A scorer's score is its one feature, so that it can be combined like any other model."""

    @property
    def learns(self) -> bool:
        return False

    def fit(self, training: Training[Features]) -> Ranking[Features]:
        return self

    def save(self, ranking: Ranking[Features]) -> Arrays:
        return {}

    def load(self, arrays: Arrays) -> Ranking[Features]:
        return self

    def score(self, item: Features) -> FloatArray:
        return item.values[:, 0]


@dataclass(frozen=True)
class ScorerModel(_Untrained):
    scorer: Scorer

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.scorer,)

    def encode(self, document: Document, orders: IntArray) -> Features:
        return _as_feature(self.scorer.score(document, orders), orders, self.scorer, document)


@dataclass(frozen=True)
class GridScorerModel(OnGrid, _Untrained):
    scorer: GridScorer

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.maker.extractor, self.maker.roles, self.scorer)

    def encode(self, document: Document, orders: IntArray) -> Features:
        scores = self.scorer.score(self.grid(document), orders)
        return _as_feature(scores, orders, self.scorer, document)


@dataclass(frozen=True)
class FeatureModel(Model):
    scorer: FeatureScorer
    ranker: Ranker

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.scorer, self.ranker)

    def encode(self, document: Document, orders: IntArray) -> Any:
        encoded = self.scorer.featurize(document, orders)
        return _one_row_each(encoded, orders, self.scorer, document)

    def fit(self, training: Training[Any]) -> Ranking[Any]:
        return self.ranker.fit(training)


def _as_feature(
    scores: FloatArray, orders: IntArray, scorer: Component, document: Document
) -> Features:
    encoded = Features((scorer.name,), np.asarray(scores, dtype=np.float64).reshape(-1, 1))
    return _one_row_each(encoded, orders, scorer, document)


def _one_row_each(encoded: Input, orders: IntArray, maker: Component, document: Document) -> Input:
    if isinstance(encoded, Features) and len(encoded.values) != len(orders):
        raise PluginError(
            f"the {maker.kind} {maker.name!r} gave {len(encoded.values)} rows for the "
            f"{len(orders)} orders of {document.id}"
        )
    return encoded
