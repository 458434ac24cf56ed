"""Models: components put together into something that a task can train and ask for scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.base.arrays import Arrays, FloatArray, IntArray
from coherence_eval.base.errors import PluginError
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features
from coherence_eval.data.grid import Grid
from coherence_eval.data.training import Input, Ranking, Training
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Featurizer, Ranker
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.scorers import FeatureScorer, GridScorer, Scorer
from coherence_eval.models.grid_maker import GridMaker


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
