"""Models: components put together into something that a task can train and ask for scores."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.arrays import FloatArray, IntArray
from coherence_eval.components import Component, Extractor, Featurizer, Ranker, RoleScheme, Scorer
from coherence_eval.documents import Document, Entity, Layer
from coherence_eval.features import Features, mean_norm, pair_differences
from coherence_eval.grid import Grid
from coherence_eval.training import Ranking, Training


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
        """Learn from encoded documents, and return what scores them."""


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

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.extractor, self.roles, self.featurizer, self.ranker)

    def grid(self, document: Document) -> Grid:
        return build_grid(document, self.extractor.extract(document), self.roles)

    def encode(self, document: Document, orders: IntArray) -> Any:
        return self.featurizer.featurize(self.grid(document), orders)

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
        return Features((self.scorer.name,), scores.reshape(len(orders), 1))

    def fit(self, training: Training[Features]) -> Ranking[Features]:
        return self

    def score(self, item: Features) -> FloatArray:
        return item.values[:, 0]


Blocks = tuple[Features, ...]


@dataclass(frozen=True)
class CombinedModel(Model):
    """One ranker over the features of several models."""

    parts: tuple[GridModel | ScorerModel, ...]
    ranker: Ranker

    @property
    def components(self) -> tuple[Component, ...]:
        return (*(component for part in self.parts for component in part.components), self.ranker)

    def encode(self, document: Document, orders: IntArray) -> Blocks:
        blocks = (part.encode(document, orders) for part in self.parts)
        return tuple(
            Features(tuple([f"{number}: {name}" for name in block.names]), block.values)
            for number, block in enumerate(blocks, 1)
        )

    def fit(self, training: Training[Blocks]) -> Ranking[Blocks]:
        # Unscaled, the block with the longest differences drowns the others.
        scales = tuple(_unit_scale(training, index) for index in range(len(self.parts)))
        joined = training.expand(lambda blocks: [_join(blocks, scales)])
        return _CombinedRanking(self.ranker.fit(joined), scales)


@dataclass(frozen=True)
class _CombinedRanking:
    ranking: Ranking[Features]
    scales: tuple[float, ...]

    def score(self, item: Blocks) -> FloatArray:
        return self.ranking.score(_join(item, self.scales))


def _unit_scale(training: Training[Blocks], index: int) -> float:
    _, differences = pair_differences(training.expand(lambda blocks: [blocks[index]]))
    return 1 / (mean_norm(differences) or 1)


def _join(blocks: Blocks, scales: tuple[float, ...]) -> Features:
    return Features(
        sum((block.names for block in blocks), ()),
        np.hstack([block.values * scale for block, scale in zip(blocks, scales, strict=True)]),
    )
