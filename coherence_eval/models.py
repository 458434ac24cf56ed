"""Models: components put together into something that a task can train and ask for scores."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coherence_eval.arrays import FloatArray, IntArray
from coherence_eval.components import (
    Component,
    Extractor,
    FeatureScorer,
    Featurizer,
    Ranker,
    RoleScheme,
    Scorer,
)
from coherence_eval.documents import Document, Entity, Layer
from coherence_eval.errors import PluginError
from coherence_eval.features import Features
from coherence_eval.grid import Grid
from coherence_eval.shared_entities import SharedEntities
from coherence_eval.training import Input, Ranking, Training


class Model(ABC):
    """What a task sees of a model. It encodes each document once, and reuses that in every fold."""

    @property
    @abstractmethod
    def components(self) -> tuple[Component, ...]: ...

    @property
    def needs(self) -> frozenset[Layer]:
        return frozenset(layer for component in self.components for layer in component.needs)

    @abstractmethod
    def encode(self, document: Document, orders: IntArray) -> Any:
        """Do all the work on these orders that needs no training. A task passes the result on."""

    @abstractmethod
    def fit(self, training: Training[Any]) -> Ranking[Any]:
        """Learn from encoded documents, and return what scores them.

        A linear ranking also has `weights`, by the names of the features.
        """

    def grid(self, document: Document) -> Grid | None:
        """Return the document's grid, if the model has exactly one."""
        return None

    def features(self, encoded: Any) -> Features | None:
        """Return an encoding's features, with its first order in row 0, if it is one such set."""
        return encoded if isinstance(encoded, Features) else None


def build_grid(document: Document, entities: Iterable[Entity], scheme: RoleScheme) -> Grid:
    """Fill a document's grid. Columns go by name, as first-mention order would leak the answer."""
    entities = sorted(entities, key=lambda entity: entity.name)
    mentions = [mention for entity in entities for mention in entity.mentions]
    roles = iter(scheme.assign(document, mentions))
    columns = []
    for entity in entities:
        cells: dict[int, frozenset[str]] = {}
        for mention in entity.mentions:
            row = mention.sentence
            cells[row] = scheme.merge(cells[row], next(roles)) if row in cells else next(roles)
        columns.append(cells)
    return Grid.from_columns(
        len(document),
        [entity.name for entity in entities],
        [len(entity.mentions) for entity in entities],
        columns,
    )


@dataclass(frozen=True)
class GridModel(Model):
    extractor: Extractor
    roles: RoleScheme
    featurizer: Featurizer
    ranker: Ranker
    shared: SharedEntities | None = field(default=None, compare=False)

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.extractor, self.roles, self.featurizer, self.ranker)

    def grid(self, document: Document) -> Grid:
        extract = self.shared.extract if self.shared else self.extractor.extract
        return build_grid(document, extract(document), self.roles)

    def encode(self, document: Document, orders: IntArray) -> Any:
        encoded = self.featurizer.featurize(self.grid(document), orders)
        return _one_row_each(encoded, orders, self.featurizer, document)

    def fit(self, training: Training[Any]) -> Ranking[Any]:
        return self.ranker.fit(training)


@dataclass(frozen=True)
class ScorerModel(Model):
    """A scorer's score is its one feature, so that it can be combined like any other model."""

    scorer: Scorer

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.scorer,)

    def encode(self, document: Document, orders: IntArray) -> Features:
        scores = np.asarray(self.scorer.score(document, orders), dtype=np.float64)
        encoded = Features((self.scorer.name,), scores.reshape(-1, 1))
        return _one_row_each(encoded, orders, self.scorer, document)

    def fit(self, training: Training[Features]) -> Ranking[Features]:
        return self

    def score(self, item: Features) -> FloatArray:
        return item.values[:, 0]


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


def _one_row_each(encoded: Input, orders: IntArray, maker: Component, document: Document) -> Input:
    if isinstance(encoded, Features) and len(encoded.values) != len(orders):
        raise PluginError(
            f"the {maker.kind} {maker.name!r} gave {len(encoded.values)} rows for the "
            f"{len(orders)} orders of {document.id}"
        )
    return encoded
