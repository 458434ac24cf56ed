"""What all the models that a spec can describe have in common."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from coherence_eval.base.arrays import Arrays, FloatArray, IntArray, written_order
from coherence_eval.base.errors import PluginError
from coherence_eval.data.assessment import Assessment
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features, Unscored, stack
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import Layer
from coherence_eval.data.text_score import Link
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.blame import blamed, called
from coherence_eval.interfaces.component import Component, dump_component
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.model import Model
from coherence_eval.models.afresh import Afresh
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval.models.rows import SENTENCES


class Assembled(Model):
    """A single `Part`, or several under one ranker."""

    @property
    @abstractmethod
    def parts(self) -> "tuple[Part, ...]": ...

    @abstractmethod
    def with_parts(self, change: "Callable[[Part], Part]") -> "Assembled": ...

    @abstractmethod
    def table(self) -> dict[str, Any]:
        """Return the table of a spec that builds it without any preset."""

    @property
    def needs(self) -> frozenset[Layer]:
        return super().needs.union(*(part.row_layers for part in self.parts))

    def allowing_no_score(self, *, or_nan: bool = True) -> "Assembled":
        """Return a model that encodes a text as `Unscored` where its scorer raises `NoScore`."""
        return self

    def links(self, document: Document) -> Sequence[Link] | None:
        return None

    def assess(self, document: Document, ranking: Any = None) -> Assessment | None:
        return None


@dataclass(frozen=True, kw_only=True)
class Part(Assembled):
    """With `afresh`, it reads each order as a document of its own."""

    maker: GridMaker | None = None
    afresh: Afresh | None = None

    @property
    @abstractmethod
    def own_components(self) -> tuple[Component, ...]:
        """The one that reads the grid or the document, and then its ranker, if it has one."""

    @abstractmethod
    def _encode(self, document: Document, orders: IntArray) -> Any: ...

    def _encode_many(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> list[Any]:
        return list(map(self._encode, documents, orders))

    @property
    def components(self) -> tuple[Component, ...]:
        before = (self.maker.extractor, *self.maker.schemes) if self.maker else ()
        return (*before, *self.own_components, *(self.afresh.annotators if self.afresh else ()))

    @property
    def parts(self) -> "tuple[Part, ...]":
        return (self,)

    @property
    def row_layers(self) -> frozenset[Layer]:
        return frozenset([self.maker.rows] if self.maker else []) - {SENTENCES}

    def with_parts(self, change: "Callable[[Part], Part]") -> "Part":
        return change(self)

    def table(self) -> dict[str, Any]:
        table: dict[str, Any] = {}
        if self.maker:
            schemes = list(map(dump_component, self.maker.schemes))
            table["extractor"] = dump_component(self.maker.extractor)
            table["roles"] = schemes if self.maker.more_roles else schemes[0]
            table |= {"rows": self.maker.rows} if self.row_layers else {}
        return table | {each.kind: dump_component(each) for each in self.own_components}

    def grid(self, document: Document) -> Grid | None:
        return self.maker.make(self.as_written(document)) if self.maker else None

    def as_written(self, document: Document) -> Document:
        """Return the document with the layers that are made for each order."""
        return (
            self.afresh.versions(document, written_order(document))[0] if self.afresh else document
        )

    def encode(self, document: Document, orders: IntArray) -> Any:
        if self.afresh:
            return self.encode_versions(self.afresh.versions(document, orders))
        return self._encode(document, orders)

    def encode_many(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> list[Any]:
        if self.afresh:
            return list(map(self.encode, documents, orders))
        self.prepare(documents, orders)
        return self._encode_many(documents, orders)

    def encode_versions(self, versions: Sequence[Document]) -> Any:
        """Encode the orders of one document, each written out, as if they were encoded at once."""
        orders = list(map(written_order, versions))
        self.prepare(versions, orders)
        encodings = self._encode_many(versions, orders)
        if not all(isinstance(each, Features) for each in encodings):
            return OrderByOrder(encodings)
        whole = stack(encodings)
        for unscored in (each for each in encodings if isinstance(each, Unscored)):
            return Unscored(whole.names, whole.values, unscored.reason)
        return whole


class OrderByOrder(list[Any]):
    """An encoding of each order, of a type that cannot be joined into one."""


def _in_turn(encoded: Any) -> Sequence[Any]:
    return encoded if isinstance(encoded, OrderByOrder) else [encoded]


@dataclass(frozen=True)
class Fitted:
    """A ranker's ranking, whose faults are its own. It has that ranking's `weights` and so on."""

    ranking: Ranking[Any]
    ranker: Ranker

    @classmethod
    def to(cls, training: Training[Any], ranker: Ranker) -> Self:
        with blamed(ranker):
            return cls(ranker.fit(training.expand(_in_turn)), ranker)

    def score(self, item: Any) -> FloatArray:
        with blamed(self.ranker):
            scores = np.concatenate([self.ranking.score(each) for each in _in_turn(item)])
            if not np.isfinite(scores).all():
                raise PluginError(f"{called(self.ranker)} gave a score that is not a finite number")
        return scores

    def arrays(self) -> Arrays:
        with blamed(self.ranker):
            return self.ranker.save(self.ranking)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "ranking":  # Copying asks before the fields are set.
            raise AttributeError(name)
        return getattr(self.ranking, name)
