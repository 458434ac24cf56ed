"""The four forms of a model that is not a combination."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coherence_eval.base.arrays import Arrays, FloatArray, IntArray
from coherence_eval.base.errors import NoScore, PluginError
from coherence_eval.data.assessment import Assessment
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features, Unscored
from coherence_eval.data.text_score import Link
from coherence_eval.data.training import Input, Ranking, Training
from coherence_eval.interfaces.blame import blamed, called
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Featurizer, Ranker
from coherence_eval.interfaces.scorers import FeatureScorer, GridScorer, Scorer
from coherence_eval.models.assembled import Fitted, Part
from coherence_eval.models.grid_maker import GridMaker

NOT_FINITE = "a value that is not a finite number"


@dataclass(frozen=True, kw_only=True)
class _Learning(Part):
    ranker: Ranker

    def fit(self, training: Training[Any]) -> Ranking[Any]:
        return Fitted.to(training, self.ranker)

    def save(self, ranking: Any) -> Arrays:
        return Fitted.arrays(ranking)

    def load(self, arrays: Arrays) -> Ranking[Any]:
        return Fitted(self.ranker.load(arrays), self.ranker)


@dataclass(frozen=True, kw_only=True)
class GridModel(_Learning):
    maker: GridMaker
    featurizer: Featurizer

    @property
    def own_components(self) -> tuple[Component, ...]:
        return (self.featurizer, self.ranker)

    def _encode(self, document: Document, orders: IntArray) -> Any:
        grid, row_orders = self.maker.make_for(document, orders)
        with blamed(self.featurizer, document):
            encoded = self.featurizer.featurize(grid, row_orders)
        return _checked(encoded, orders, self.featurizer, document)


@dataclass(frozen=True, kw_only=True)
class FeatureModel(_Learning):
    scorer: FeatureScorer

    @property
    def own_components(self) -> tuple[Component, ...]:
        return (self.scorer, self.ranker)

    def assess(self, document: Document, ranking: Any = None) -> Assessment | None:
        with blamed(self.scorer, document):
            return self.scorer.assess(document, ranking.ranking) if ranking else None

    def _encode(self, document: Document, orders: IntArray) -> Any:
        with blamed(self.scorer, document):
            encoded = self.scorer.featurize(document, orders)
        return _checked(encoded, orders, self.scorer, document)


@dataclass(frozen=True, kw_only=True)
class _Untrained(Part):
    """A scorer's score is its one feature, so that it can be combined like any other model."""

    scorer: Component
    may_give_none: bool = False
    may_give_nan: bool = False

    @property
    def own_components(self) -> tuple[Component, ...]:
        return (self.scorer,)

    @property
    def learns(self) -> bool:
        return False

    def allowing_no_score(self, *, or_nan: bool = True) -> Part:
        return replace(self, may_give_none=True, may_give_nan=or_nan)

    def fit(self, training: Training[Features]) -> Ranking[Features]:
        return self

    def save(self, ranking: Ranking[Features]) -> Arrays:
        return {}

    def load(self, arrays: Arrays) -> Ranking[Features]:
        return self

    def score(self, item: Features) -> FloatArray:
        return item.values[:, 0]

    def _as_feature(
        self, scores: FloatArray | NoScore, orders: IntArray, document: Document
    ) -> Features:
        names = (self.scorer.name,)
        if isinstance(scores, NoScore):
            if not self.may_give_none:
                raise PluginError(f"{called(self.scorer)} gave {document.id} no score: {scores}")
            return Unscored(names, np.full((len(orders), 1), np.nan), str(scores))
        with blamed(self.scorer, document):
            values = np.asarray(scores, dtype=np.float64).reshape(-1, 1)
        if self.may_give_nan and len(values) == len(orders) and not np.isfinite(values).all():
            return Unscored(names, values, NOT_FINITE)
        return _checked(Features(names, values), orders, self.scorer, document)


@dataclass(frozen=True, kw_only=True)
class ScorerModel(_Untrained):
    scorer: Scorer

    def links(self, document: Document) -> Sequence[Link] | None:
        with blamed(self.scorer, document):
            return self.scorer.links(document)

    def assess(self, document: Document, ranking: Any = None) -> Assessment | None:
        with blamed(self.scorer, document):
            return self.scorer.assess(document)

    def _encode(self, document: Document, orders: IntArray) -> Any:
        return self._encode_many([document], [orders])[0]

    def _encode_many(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> list[Any]:
        with blamed(self.scorer, documents):
            scores = list(self.scorer.score_many(documents, orders))
        if len(scores) != len(documents):
            raise PluginError(
                f"{called(self.scorer)} gave {len(scores)} answers for {len(documents)} documents"
            )
        return list(map(self._as_feature, scores, orders, documents))


@dataclass(frozen=True, kw_only=True)
class GridScorerModel(_Untrained):
    maker: GridMaker
    scorer: GridScorer

    def _encode(self, document: Document, orders: IntArray) -> Features:
        grid, row_orders = self.maker.make_for(document, orders)
        with blamed(self.scorer, document):
            scores = self.scorer.score(grid, row_orders)
        return self._as_feature(scores, orders, document)


def _checked(encoded: Input, orders: IntArray, maker: Component, document: Document) -> Input:
    if isinstance(encoded, Features):
        if len(encoded.values) != len(orders):
            raise PluginError(
                f"{called(maker)} gave {len(encoded.values)} rows for the {len(orders)} orders of "
                f"{document.id}"
            )
        if not np.isfinite(encoded.values.sum()):
            raise PluginError(f"{called(maker)} gave {document.id} {NOT_FINITE}")
    return encoded
