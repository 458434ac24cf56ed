"""The `reparsed` protocol: an annotator reads each order afresh, the original included."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.arrays import FloatArray, IntArray
from coherence_eval.components import Annotator, Component
from coherence_eval.documents import Document
from coherence_eval.errors import PluginError
from coherence_eval.features import Features
from coherence_eval.grid import Grid
from coherence_eval.log import Log
from coherence_eval.models import Model
from coherence_eval.training import Ranking, Training


@dataclass(frozen=True)
class Reparsed:
    """An encoding of each order, and what the parser reported while it read them."""

    versions: list[Any]
    log: Log


@dataclass(frozen=True)
class ReparsedModel(Model):
    model: Model
    parser: Annotator

    @property
    def components(self) -> tuple[Component, ...]:
        return (*self.model.components, self.parser)

    def encode(self, document: Document, orders: IntArray) -> Reparsed:
        bare = document.without({"relations"})
        as_written = np.arange(len(document))[None, :]
        log = Log(quiet=True)
        parsed = list(self.parser.annotate([bare.select(order) for order in orders], log))
        if len(parsed) != len(orders) or any(version.relations is None for version in parsed):
            raise PluginError(
                f"the annotator {self.parser.name!r} did not parse every order of {document.id}"
            )
        return Reparsed([self.model.encode(version, as_written) for version in parsed], log)

    def grid(self, document: Document) -> Grid | None:
        (parsed,) = self.parser.annotate([document.without({"relations"})], Log(quiet=True))
        return self.model.grid(parsed)

    def features(self, encoded: Reparsed) -> Features | None:
        return self.model.features(encoded.versions[0])

    def fit(self, training: Training[Reparsed]) -> Ranking[Reparsed]:
        return _OrderByOrder(self.model.fit(training.expand(lambda item: item.versions)))


@dataclass(frozen=True)
class _OrderByOrder:
    ranking: Ranking[Any]

    @property
    def weights(self) -> Any:
        return getattr(self.ranking, "weights", None)

    @property
    def history(self) -> Any:
        return getattr(self.ranking, "history", ())

    def score(self, item: Reparsed) -> FloatArray:
        return np.concatenate([self.ranking.score(version) for version in item.versions])
