"""A model that is ready to score, with the annotators that prepare a text for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coherence_eval.base.arrays import FloatArray, IntArray, written_order
from coherence_eval.base.current import current_work
from coherence_eval.base.errors import ModelError
from coherence_eval.data.assessment import Assessment
from coherence_eval.data.documents import Document, Layer, for_reordering
from coherence_eval.data.features import Unscored
from coherence_eval.data.seen import Seen
from coherence_eval.data.text_score import Link, TextScore, assessed
from coherence_eval.data.training import Ranking
from coherence_eval.interfaces.component import Component
from coherence_eval.models.annotating import annotate_checked
from coherence_eval.models.assembled import Assembled
from coherence_eval.models.simple import NOT_FINITE
from coherence_eval.scoring.explain import explain_links
from coherence_eval.spec.layer_plan import LayerPlan
from coherence_eval.spec.supply import Supply

_TOO_SHORT = ("the text is empty", "the text has only one sentence")


class Source(NamedTuple):
    """The arguments with which `load_model` gives the same model in another process."""

    model: str | Path
    overrides: dict[str, Any]


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """What `load_model` returns. It works from its own annotators, never from gold layers."""

    name: str
    _model: Assembled
    _ranking: Ranking[Any]
    _plan: LayerPlan
    _seen: Seen
    _reference: FloatArray | None
    _source: Source
    _among: str | None = None  # What the percentiles are of, if not of edited prose.
    _hidden: frozenset[Layer] = frozenset()  # What its annotators did not see in training.

    @property
    def components(self) -> tuple[Component, ...]:
        return (*self._plan.used.values(), *self._model.components)

    @property
    def needs(self) -> frozenset[Layer]:
        """The layers that a document must bring, as none of its annotators adds them."""
        return frozenset(self._plan.from_corpus)

    @property
    def optional_layers(self) -> frozenset[Layer]:
        """The layers that it reads where a document brings them."""
        annotators = (each.optional_layers - self._hidden for each in self._plan.used.values())
        return frozenset().union(*annotators, *(e.optional_layers for e in self._model.components))

    @property
    def reads_fields(self) -> frozenset[str]:
        """The columns of a text's row that it reads, such as a judge's prompt."""
        return frozenset(self._model.reads_fields)

    @property
    def reparses(self) -> bool:
        return bool(self._supply.afresh)

    def has_seen(self, document: Document) -> bool:
        """Say whether the model, or one of its annotators, was trained on this document."""
        return document in self._seen or any(each.has_seen(document) for each in self.components)

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        """Work ahead on documents that are about to be scored. It changes no score."""
        self._model.prepare(documents, orders)

    def score_orders(self, document: Document, orders: IntArray) -> FloatArray:
        """Return a score for each order of the document's sentences."""
        if (orders != written_order(document)).any():
            document = for_reordering(document)
        encoded = self._on_each_order.encode(self._annotate(document), orders)
        return self._ranking.score(encoded)

    def assess(self, document: Document) -> Assessment | None:
        """Return the aspects and faults by the numbers of the sentences, if it can tell them."""
        return self._model.assess(self._annotate(document), self._ranking)

    def score(self, document: Document, *, explain: bool = False) -> TextScore:
        """Score a document as it is written. Nothing of another document bears on it."""
        return self.score_many([document], explain=explain)[0]

    def score_many(
        self, documents: Sequence[Document], *, explain: bool = False
    ) -> list[TextScore]:
        """Return what `score` gives for each document, which may be faster in a batch."""
        afresh = self._supply.afresh_for(self._model.needs)
        annotated = [self._annotate(each) for each in documents if len(each) > 1]
        if afresh.annotators:
            annotated = [afresh.versions(each, written_order(each))[0] for each in annotated]
        model, orders = self._model.allowing_no_score(), list(map(written_order, annotated))
        done = zip(annotated, model.encode_many(annotated, orders), strict=True)
        scores = []
        for document in documents:
            row: dict[str, Any] = {
                "id": document.id,
                "sentences": len(document),
                "model": self.name,
            }
            if len(document) < 2:
                row |= _no_score(_TOO_SHORT[len(document)], explain)
            else:
                row |= self._judge(document, *next(done), explain)
            scores.append(TextScore(**row))
        return scores

    def _judge(
        self, document: Document, annotated: Document, encoded: Any, explain: bool
    ) -> dict[str, Any]:
        if isinstance(encoded, Unscored) and encoded.reason != NOT_FINITE:
            return _no_score(encoded.reason, explain)
        score = float(self._ranking.score(encoded)[0])
        if not np.isfinite(score):
            raise ModelError(f"{self.name} gave {document.id} a score that is not a finite number")
        assessment = self._model.assess(annotated, self._ranking)
        row = {"score": score, **assessed(document, assessment)}
        if self._reference is not None:
            lower = np.searchsorted(self._reference, score) / len(self._reference)
            row["percentile"] = round(100 * float(lower), 1)
        if explain:
            parsers = self._supply.annotators_for(self._model.needs)
            follows = next(filter(None, (each.follows(annotated) for each in parsers)), None)
            links = explain_links(self._model, self._ranking, annotated, score, follows)
            row["links"] = links if assessment is None else _weak_where_found(links, assessment)
        return row

    @property
    def _supply(self) -> Supply:
        return self._plan.supplies[""]

    @cached_property
    def _on_each_order(self) -> Assembled:
        return self._supply.fit(self._model)

    def _annotate(self, document: Document) -> Document:
        if lacking := self.needs - document.layers:
            raise ModelError(
                f"the model {self.name} needs {min(lacking)}, which {document.id} lacks and none "
                "of the model's annotators adds; use it in a spec, on a corpus with that layer"
            )
        document = document.without(document.layers - self.needs - self.optional_layers)
        for annotator in self._plan.annotators.values():
            (document,) = annotate_checked(annotator, [document], current_work().log)
        return document


def _weak_where_found(links: Sequence[Link], assessment: Assessment) -> list[Link]:
    """Mark the link into each sentence of a finding, in place of a fixed share of the links."""
    found = {max(row, 1) for each in assessment.weaknesses for row in (each.first, each.last)}
    return [link.model_copy(update={"weak": link.position in found}) for link in links]


def _no_score(reason: str, explain: bool) -> dict[str, Any]:
    return {"score": None, "reason": reason, "links": [] if explain else None}
