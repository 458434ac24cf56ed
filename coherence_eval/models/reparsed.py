"""The `reparsed` protocol: an annotator reads each order afresh, the original included."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.base.arrays import Arrays, FloatArray, IntArray, written_order
from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document, Layer
from coherence_eval.data.features import Features, stack
from coherence_eval.data.grid import Grid
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.combined import CombinedModel, as_blocks


@dataclass(frozen=True)
class Reparsed:
    """Encodings that hold the orders in turn, and what the parser reported while it read them."""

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
        log = Log(quiet=True)
        unused: set[Layer] = {"coreference"} - self.needs  # type: ignore[assignment]
        versions = parse_orders(self.parser, document.without(unused), orders, log)
        return Reparsed(_encode(self.model, document, orders, versions), log)

    def grid(self, document: Document) -> Grid | None:
        (parsed,) = self.parser.annotate([document.without({"relations"})], Log(quiet=True))
        return self.model.grid(parsed)

    def features(self, encoded: Reparsed) -> Features | None:
        return self.model.features(encoded.versions[0])

    def fit(self, training: Training[Reparsed]) -> Ranking[Reparsed]:
        return OrderByOrder(self.model.fit(training.expand(lambda item: item.versions)))

    def save(self, ranking: Any) -> Arrays:
        return self.model.save(ranking.ranking)

    def load(self, arrays: Arrays) -> Ranking[Reparsed]:
        return OrderByOrder(self.model.load(arrays))


def parse_orders(
    parser: Annotator, document: Document, orders: IntArray, log: Log
) -> list[Document]:
    bare = document.without({"relations"})
    parsed = list(parser.annotate([bare.select(order) for order in orders.tolist()], log))
    if len(parsed) != len(orders) or any(version.relations is None for version in parsed):
        raise PluginError(
            f"the annotator {parser.name!r} did not parse every order of {document.id}"
        )
    return parsed


def _encode(
    model: Model, document: Document, orders: IntArray, versions: list[Document]
) -> list[Any]:
    """Return one encoding of all the orders where there can be one, or else one of each."""
    if "relations" not in model.needs:
        return [model.encode(document, orders)]
    if isinstance(model, CombinedModel):
        return [as_blocks(_encode(part, document, orders, versions)[0] for part in model.parts)]
    encodings = [model.encode(version, written_order(document)) for version in versions]
    return [stack(encodings)] if isinstance(encodings[0], Features) else encodings


@dataclass(frozen=True)
class OrderByOrder:
    ranking: Ranking[Any]

    @property
    def weights(self) -> Any:
        return getattr(self.ranking, "weights", None)

    @property
    def history(self) -> Any:
        return getattr(self.ranking, "history", ())

    def score(self, item: Reparsed) -> FloatArray:
        return np.concatenate([self.ranking.score(version) for version in item.versions])
