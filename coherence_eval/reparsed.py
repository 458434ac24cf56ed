"""The `reparsed` protocol: an annotator reads each order afresh, the original included."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.arrays import Arrays, FloatArray, IntArray, written_order
from coherence_eval.combined import CombinedModel, as_blocks
from coherence_eval.components import Annotator, Component
from coherence_eval.documents import Document, Layer
from coherence_eval.errors import PluginError
from coherence_eval.features import Features, stack
from coherence_eval.grid import Grid
from coherence_eval.log import Log
from coherence_eval.models import Model
from coherence_eval.training import Ranking, Training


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
