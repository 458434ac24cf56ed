"""The `reparsed` protocol: an annotator reads each order afresh, the original included."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.arrays import FloatArray, IntArray
from coherence_eval.components import Annotator, Component
from coherence_eval.documents import Document
from coherence_eval.log import Log
from coherence_eval.models import Model
from coherence_eval.training import Ranking, Training


@dataclass(frozen=True)
class ReparsedModel(Model):
    model: Model
    parser: Annotator

    @property
    def components(self) -> tuple[Component, ...]:
        return (*self.model.components, self.parser)

    def encode(self, document: Document, orders: IntArray) -> list[Any]:
        bare = document.without({"relations"})
        as_written = np.arange(len(document))[None, :]
        parsed = self.parser.annotate([bare.select(order) for order in orders], Log())
        return [self.model.encode(version, as_written) for version in parsed]

    def fit(self, training: Training[list[Any]]) -> Ranking[list[Any]]:
        return _OrderByOrder(self.model.fit(training.expand(list)))


@dataclass(frozen=True)
class _OrderByOrder:
    ranking: Ranking[Any]

    def score(self, item: list[Any]) -> FloatArray:
        return np.concatenate([self.ranking.score(version) for version in item])
