"""For each kind of component: how to call it, and how to read what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np

from coherence_eval.base.arrays import IntArray, written_order
from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.catalog.code_marks import files_mark
from coherence_eval.conformance.material import grid_of, nouns, orders_of, sample_documents
from coherence_eval.data.annotations import Mention, span_faults
from coherence_eval.data.documents import Document, layer_faults
from coherence_eval.data.features import Features
from coherence_eval.data.results import Row
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Featurizer, Ranker
from coherence_eval.interfaces.scorers import FeatureScorer, GridScorer, Scorer
from coherence_eval.running.experiment import WorkingExperiment
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.models import ModelBuilder
from coherence_eval.work.workers import Workers


class Probe(ABC):
    """`exempt` gives the reason for each check that does not apply to the kind."""

    exempt: ClassVar[dict[str, str]] = {}

    def __init__(self, component: Any) -> None:
        self.component = component

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog.installed()

    def is_exempt(self, check: str) -> bool:
        """One that says that it depends on the order is run on each order, so it cannot cheat."""
        own = self.component
        is_given_each = own.depends_on_order or getattr(own, "gives_gold", False) is True
        return check in self.exempt or (check == "no-stored-order" and is_given_each)

    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        """Return the arguments of each call. The first is what a failure names."""
        return [(each,) for each in documents]

    def state(self, given: tuple[Any, ...]) -> object:
        return given

    @abstractmethod
    def call(self, *given: Any) -> Any: ...

    def faults(self, given: tuple[Any, ...], output: Any) -> Iterable[str]:
        return ()

    def both_ways(self, document: Document, order: IntArray) -> tuple[Any, Any]:
        """Return what it gives for this order, and for a document that is written in it."""
        raise NotImplementedError


def _rewritten(document: Document, order: IntArray) -> Document:
    return replace(document.select(order.tolist()), id="rewritten", source="rewritten")


def _moved(mention: Mention, order: IntArray) -> Mention:
    return Mention(order.tolist().index(mention[0]), *mention[1:])


class _Reader(Probe):
    exempt: ClassVar = dict.fromkeys(("empty-documents", "no-stored-order"), "it gets no document")

    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        return [("its files",)]

    def state(self, given: tuple[Any, ...]) -> object:
        return files_mark(*(each for _, each in self.component if isinstance(each, Path)))

    def call(self, *given: Any) -> list[Document]:
        return list(self.component.read(Log(quiet=True)))

    def faults(self, given: tuple[Any, ...], output: list[Document]) -> Iterator[str]:
        if not output or len({each.id for each in output}) < len(output):
            yield "it gives no document, or two with one id"
        yield from (f"{each.id}: {fault}" for each in output for fault in layer_faults(each))


class _Annotator(Probe):
    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        return [(each.without(self.component.provides),) for each in documents]

    def call(self, *given: Any) -> Any:
        (annotated,) = self.component.annotate(list(given), Log(quiet=True))
        return annotated

    def faults(self, given: tuple[Any, ...], output: Document) -> Iterator[str]:
        if output.without(self.component.provides) != given[0]:
            yield "it changes more than the layers that it `provides`"
        yield from layer_faults(output)

    def both_ways(self, document: Document, order: IntArray) -> tuple[Any, Any]:
        bare = document.without(self.component.provides)
        moved, written = self.call(bare).select(order.tolist()), self.call(_rewritten(bare, order))
        blind = [layer for layer in moved.open_layers if not layer.depends_on_order]
        first, second = (
            [each.sentences, *map(each.open_layers.get, blind)] for each in (moved, written)
        )
        return first, second


class _Extractor(Probe):
    def call(self, *given: Any) -> Any:
        return list(self.component.extract(*given))

    def faults(self, given: tuple[Any, ...], output: Any) -> Iterable[str]:
        return span_faults(
            (each for entity in output for each in entity.mentions), given[0]._lengths
        )

    def both_ways(self, document: Document, order: IntArray) -> tuple[Any, Any]:
        moved = ((name, sorted(_moved(m, order) for m in own)) for name, own in self.call(document))
        written = ((name, sorted(own)) for name, own in self.call(_rewritten(document, order)))
        return sorted(moved), sorted(written)


class _Roles(Probe):
    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        return [(each, [m for own in nouns(each).values() for m in own]) for each in documents]

    def call(self, *given: Any) -> Any:
        return list(self.component.assign(*given))

    def faults(self, given: tuple[Any, ...], output: Any) -> Iterator[str]:
        if len(output) != len(given[1]) or not all(isinstance(each, frozenset) for each in output):
            yield "it must give one frozenset of roles for each mention"

    def both_ways(self, document: Document, order: IntArray) -> tuple[Any, Any]:
        ((_, mentions),) = self.inputs([document])
        moved = [_moved(each, order) for each in mentions]
        return self.call(document, mentions), self.call(_rewritten(document, order), moved)


class _OfOrders(Probe):
    """Featurizers and scorers: each ends in a row of features, or a score, for each order."""

    _ranking: Ranking[Any] | None = None

    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        return [self._given(each, orders_of(each)) for each in documents]

    def call(self, *given: Any) -> Any:
        if isinstance(self.component, Scorer | GridScorer):
            return np.asarray(self.component.score(given[2], given[1]), dtype=np.float64).tolist()
        encoded = self.component.featurize(given[2], given[1])
        if isinstance(encoded, Features):
            rows = (zip(encoded.names, row, strict=True) for row in encoded.values.tolist())
            return [{name: value for name, value in row if value} for row in rows]
        # What a type of its own holds shows only in its ranker's scores.
        ranker = self.catalog.find(Ranker.kind, self.component.default_ranker).value()
        self._ranking = self._ranking or ranker.fit(self.training())
        return self._ranking.score(encoded).tolist()

    def faults(self, given: tuple[Any, ...], output: Any) -> Iterator[str]:
        numbers = [x for row in output for x in (row.values() if isinstance(row, dict) else [row])]
        if len(output) != len(given[1]) or not np.isfinite(numbers).all():
            yield "it must give finite numbers, in one row for each order"

    def both_ways(self, document: Document, order: IntArray) -> tuple[Any, Any]:
        second = self.call(*self._given(document, np.vstack([written_order(document), order])))[1]
        return second, self.call(*self._given(_rewritten(document, order), written_order(order)))[0]

    def training(self) -> Training[Any]:
        given = self.inputs(sample_documents(self.catalog)[:2])
        inputs = [self.component.featurize(source, orders) for _, orders, source in given]
        pairs = np.array([(0, 1), (0, 2), (3, 4), (3, 5)])
        return Training(inputs=inputs, sources=["first", "second"], pairs=pairs)

    def _given(self, document: Document, orders: IntArray) -> tuple[Any, ...]:
        reads_text = isinstance(self.component, Scorer | FeatureScorer)
        return document, orders, document if reads_text else grid_of(document)


class _Ranker(_OfOrders):
    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        return super().inputs(documents[:3])  # Each call trains anew.

    def call(self, *given: Any) -> Any:
        return np.asarray(self.component.fit(given[3]).score(given[2])).tolist()

    def _given(self, document: Document, orders: IntArray) -> tuple[Any, ...]:
        offers = (*self.catalog.offers(Featurizer.kind), *self.catalog.offers(Scorer.kind))
        makers = (o.value for o in offers if issubclass(o.value, Featurizer | FeatureScorer))
        fitting = (each for each in makers if issubclass(each.gives, self.component.takes))
        maker = min(fitting, key=lambda each: each.name != "ngram")()
        probe = _OfOrders(maker)
        source = probe._given(document, orders)[2]
        return document, orders, maker.featurize(source, orders), probe.training()


class _Perturbation(Probe):
    exempt: ClassVar = {"no-stored-order": "it works on the text as it is written"}

    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        return [(each, list(documents)) for each in documents]

    def call(self, *given: Any) -> Any:
        damaged = self.component.damage(*given, Random(0))
        return None if damaged is None else tuple(damaged)

    def faults(self, given: tuple[Any, ...], output: Any) -> Iterator[str]:
        if output is not None:
            arranged: Any = list if self.component.only_reorders else sorted
            if arranged(s.words for s in output) == arranged(s.words for s in given[0].sentences):
                yield "it at most reorders the sentences; return None where it cannot apply"
            yield from layer_faults(given[0].rewritten(output))


class _Task(Probe):
    exempt: ClassVar = {"no-stored-order": "it must know which order is the original"}

    def inputs(self, documents: Sequence[Document]) -> list[tuple[Any, ...]]:
        if any(len(each) < 2 for each in documents):  # The runner leaves those out.
            wordless = max(documents, key=len)
            documents = [
                replace(wordless, id=each.id, source=each.id, **self._labels(each))
                for each in sample_documents(self.catalog)
            ]
        return [("the documents", list(documents))]

    def call(self, *given: Any) -> Any:
        task, documents, log = self.component, given[1], Log(quiet=True)
        builder = ModelBuilder({}, Checker(self.catalog, Path()))
        tables = ({"scorer": "relation-ngrams"}, {"scorer": "word-overlap"})
        models = filter(None, (builder.build(each, "") for each in tables))
        model = next(each for each in models if not task.objection_to(each))
        if task.writes_texts:
            model = builder.build(tables[1], "") or model
        with TemporaryDirectory() as scratch:
            experiment = WorkingExperiment(
                key="task",
                documents=documents,
                models={"model": model},
                seed=0,
                log=log,
                checkpoints=Path(scratch),
                protocol="retained",
                _catalog=self.catalog,
                _workers=Workers(),
            )
            try:
                task.describe(documents, 0, log)
                return list(task.run(experiment))
            except CorpusError:
                if any(each.relations for each in documents):
                    raise
                return []  # A clear refusal is a sound answer to texts without a word.

    def faults(self, given: tuple[Any, ...], output: Any) -> Iterator[str]:
        for row in output:
            if row.task != "task" or (isinstance(row, Row) and row.model != "model"):
                yield "each row must carry `experiment.key`, and a key of `experiment.models`"

    def _labels(self, document: Document) -> dict[str, Any]:
        return {"genre": document.genre, "split": document.split, "fields": document.fields}


_BY_KIND: dict[str, type[Probe]] = {
    "reader": _Reader,
    "annotator": _Annotator,
    "extractor": _Extractor,
    "roles": _Roles,
    "ranker": _Ranker,
    "perturbation": _Perturbation,
    "task": _Task,
}


def probe_for(component: Component) -> Probe:
    if not isinstance(component, Component):
        raise TypeError(f"expected a component, such as MyExtractor(), not {component!r}")
    return _BY_KIND.get(component.kind, _OfOrders)(component)
