"""A model that is ready to score, with the annotators that prepare a text for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coherence_eval.base.arrays import FloatArray, IntArray, written_order
from coherence_eval.base.errors import ModelError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document, Layer
from coherence_eval.data.seen import Seen
from coherence_eval.data.text_score import TextScore
from coherence_eval.data.training import Ranking
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.model import Model
from coherence_eval.models.reparsed import OrderByOrder, ReparsedModel, parse_orders
from coherence_eval.scoring.explain import explain_links, score_as_written
from coherence_eval.spec.layer_plan import LayerPlan

_TOO_SHORT = ("the text is empty", "the text has only one sentence")


class Source(NamedTuple):
    """The arguments with which `load_model` gives the same model in another process."""

    model: str | Path
    overrides: dict[str, Any]


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """What `load_model` returns. It works from its own annotators, never from gold layers."""

    name: str
    _model: Model
    _ranking: Ranking[Any]
    _plan: LayerPlan
    _seen: Seen
    _reference: FloatArray | None
    _source: Source

    @property
    def components(self) -> tuple[Component, ...]:
        return (*self._plan.used.values(), *self._model.components)

    @property
    def needs(self) -> frozenset[Layer]:
        """The layers that a document must bring, as none of its annotators adds them."""
        return self._model.needs - self._plan.from_annotators - {"relations"}

    @property
    def reparses(self) -> bool:
        return self._plan.parser is not None

    def has_seen(self, document: Document) -> bool:
        """Say whether the model, or one of its annotators, was trained on this document."""
        return document in self._seen or any(each.has_seen(document) for each in self.components)

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        """Work ahead on documents that are about to be scored. It changes no score."""
        self._model.prepare(documents, orders)

    def score_orders(self, document: Document, orders: IntArray) -> FloatArray:
        """Return a score for each order of the document's sentences."""
        document = self._annotate(document, Log(quiet=True))
        if self._plan.parser is None:
            return self._ranking.score(self._model.encode(document, orders))
        encoded = ReparsedModel(self._model, self._plan.parser).encode(document, orders)
        return OrderByOrder(self._ranking).score(encoded)

    def score(self, document: Document, *, explain: bool = False) -> TextScore:
        """Score a document as it is written. Nothing of another document bears on it."""
        known: dict[str, Any] = {"id": document.id, "sentences": len(document), "model": self.name}
        if len(document) < 2:
            reason = _TOO_SHORT[len(document)]
            return TextScore(score=None, reason=reason, links=[] if explain else None, **known)
        log = Log()
        document = self._annotate(document, log)
        if self._plan.parser:
            (document,) = parse_orders(self._plan.parser, document, written_order(document), log)
        score = score_as_written(self._model, self._ranking, document)
        if not np.isfinite(score):
            raise ModelError(f"{self.name} gave {document.id} a score that is not a finite number")
        if self._reference is not None:
            lower = np.searchsorted(self._reference, score) / len(self._reference)
            known["percentile"] = round(100 * float(lower), 1)
        if not explain:
            return TextScore(score=score, **known)
        follows = self._plan.parser.follows(document) if self._plan.parser else None
        links = explain_links(self._model, self._ranking, document, score, follows)
        return TextScore(score=score, links=links, **known)

    def _annotate(self, document: Document, log: Log) -> Document:
        if lacking := self.needs - document.layers:
            raise ModelError(
                f"the model {self.name} needs {min(lacking)}, which {document.id} lacks and none "
                "of the model's annotators adds; use it in a spec, on a corpus with that layer"
            )
        document = document.without(document.layers - self.needs)
        for annotator in self._plan.annotators.values():
            (document,) = annotator.annotate([document], log)
        return document
