"""The steps between a spec and its tasks, which `run`, `check` and `grid` share."""

import json
import platform
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import groupby
from typing import NamedTuple, Self

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log, absorb
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document, pruned
from coherence_eval.data.layers import RELATIONS, Layer
from coherence_eval.interfaces.blame import blamed, called
from coherence_eval.interfaces.component import Component
from coherence_eval.running.annotation import annotate
from coherence_eval.running.genres import assign_genres
from coherence_eval.running.language import warn_of_languages
from coherence_eval.running.reading import read_corpus, require_documents, warn_of_copies
from coherence_eval.running.selection import select_documents
from coherence_eval.running.transfer import TEST, join_corpora
from coherence_eval.running.windows import cut_windows
from coherence_eval.spec import Spec
from coherence_eval.spec.corpus_table import CorpusTable, one_sided
from coherence_eval.spec.layer_plan import LayerPlan
from coherence_eval.spec.supply import Verdict
from coherence_eval.work.workers import Workers


class _Read(NamedTuple):
    documents: list[Document]
    log: Log
    unused: set[Layer]


Shelf = dict[str, _Read]
"""The corpora that were read, by their keys, for the other tasks that use them."""


@dataclass(frozen=True)
class PlannedCorpus:
    """The documents of a spec's first task, read but not annotated, and the plan for their layers.

    With a `train_corpus`, they are those of both corpora. Some of them have the layers `somewhere`.
    The `unused` layers were dropped as they were read.
    """

    spec: Spec
    plan: LayerPlan
    documents: list[Document]
    log: Log
    somewhere: Set[Layer]
    everywhere: Set[Layer]
    unused: Set[Layer]

    @classmethod
    def read(cls, spec: Spec, shelf: Shelf | None = None, whole: Spec | None = None) -> Self:
        """A `shelf` may be shared by all of the `whole` spec's `by_corpus`."""
        log, shelf, wanted = Log(), {} if shelf is None else shelf, _wanted(whole or spec)
        for problem in spec.catalog.broken + spec.catalog.clashes:
            log.warn(problem)
        sides = []
        for table in filter(None, (spec.train_corpus, spec.corpus)):
            if table.key not in shelf:
                shelf[table.key] = _read(table, wanted, spec.catalog)
            sides.append(shelf[table.key].documents)
            absorb(log, shelf[table.key].log)
        documents = _joined(*sides, spec=spec, log=log) if spec.train_corpus else sides[0]
        layers = {document.layers for document in documents}
        somewhere, everywhere = frozenset().union(*layers), frozenset.intersection(*layers)
        plan = spec.plan_layers(somewhere, everywhere, {})
        documents = _having(plan.from_corpus - everywhere, documents, log)
        opened = cls(
            spec, plan, documents, log, somewhere, everywhere, shelf[spec.corpus.key].unused
        )
        opened._warn()
        return opened

    def _warn(self) -> None:
        documents = self.documents
        warn_of_languages(self.components, documents, self.log)
        bare = [document.id for document in documents if document.relations == ()]
        if bare and any(RELATIONS.name in component.needs for component in self.components):
            self.log.warn(
                f"{len(bare):,} of {len(documents):,} documents, such as {bare[0]}, have an empty "
                "annotation of relations; a model that uses relations ties on them"
            )
        for key, annotator in self.spec.annotators.items():
            had = sorted(annotator.provides & self.somewhere)
            if had and annotator.name not in self.plan.used:
                self.log.warn(
                    f"annotators.{key} is not used, as the corpus has {' and '.join(had)} already; "
                    f"to use it, set ignore = {json.dumps(had)} under [{self.spec.corpus.key}]"
                )

    def knowing(self, found: Mapping[str, Verdict]) -> Self:
        """Return it with the plan for components that were found to depend on the order."""
        return replace(self, plan=self.spec.plan_layers(self.somewhere, self.everywhere, found))

    @property
    def components(self) -> list[Component]:
        readers = (each.reader for each in (self.spec.train_corpus, self.spec.corpus) if each)
        return [*readers, *self.plan.used.values(), *_users(self.spec)]

    def versions(self) -> dict[str, str]:
        versions = {"python": platform.python_version(), "numpy": version("numpy")}
        versions |= self.spec.catalog.versions(self.components)
        for component in self.components:
            with blamed(component):
                versions |= component.versions()
        return dict(sorted(versions.items()))

    def cut(self, documents: Sequence[Document], log: Log) -> list[Document]:
        windows = []
        for table, side in self._sides(documents):
            require_documents(
                own := [*cut_windows(side, table.options.window, log)], table.reader, log
            )
            windows += own
        return windows

    def describe_tasks(self, windows: Sequence[Document], log: Log) -> dict[str, str]:
        """Say what each task would do, or raise `CorpusError` if one cannot run."""
        descriptions = {}
        for name, task in self.spec.tasks.items():
            own = Log(quiet=True)
            try:
                with blamed(task):
                    descriptions[name] = task.describe(windows, self.spec.seed, own)
            except CorpusError as error:
                raise CorpusError(f"tasks.{name}: {error}") from error
            absorb(log, own, same_documents=True)
        return descriptions

    def annotate(self, documents: Sequence[Document], workers: Workers) -> Sequence[Document]:
        if workers.cluster:
            workers.cluster.require(self.versions())
        annotators, wanted, done = self.plan.annotators.values(), _wanted(self.spec), []
        for table, side in self._sides(documents):
            annotated = annotate(annotators, side, self.spec.catalog, workers, self.log)
            for annotator in annotators:
                for layer in annotator.provides & self.plan.from_annotators:
                    if not any(layer in each.layers for each in annotated):
                        raise CorpusError(f"{called(annotator)} gave no document the layer {layer}")
            annotated = _having(self.plan.from_annotators, annotated, self.log)
            require_documents(annotated, table.reader, self.log)
            done += [pruned(each, wanted) for each in annotated]
        return done

    def _sides(self, documents: Sequence[Document]) -> list[tuple[CorpusTable, Sequence[Document]]]:
        """Each corpus has its own windows, and its own batches in the cache."""
        test, train = self.spec.corpus, self.spec.train_corpus
        if not (train and documents):
            return [(test, documents)]
        runs = groupby(documents, lambda each: each.split == TEST)
        return [(test if is_test else train, list(own)) for is_test, own in runs]


def _users(spec: Spec) -> list[Component]:
    models = (component for _, component in spec.components)
    damage = (each for task in spec.tasks.values() for each in task.perturbations_used)
    return [*models, *spec.tasks.values(), *damage]


def _wanted(spec: Spec) -> set[Layer]:
    """The layers that anything may read. The others would only fill memory, hashes and pipes."""
    components: list[Component] = [*_users(spec), *spec.annotators.values()]
    wanted = {layer for model in spec.models.values() for layer in model.needs}
    wanted.update(*(each.needs for each in components))
    automatic = [e.value for e in spec.catalog.offers("annotator") if e.value.automatic]
    while more := [each for each in automatic if each.provides & wanted]:
        automatic = [each for each in automatic if each not in more]
        wanted.update(*(each.needs for each in more if isinstance(each.needs, Set)))
        components += more
    hidden = spec.catalog.leaking_layers
    if spec.tasks and all(task.reorders for task in spec.tasks.values()):
        hidden |= spec.catalog.written_layers  # An annotator that runs once would pass them on.
    for optional in (e.optional_layers for e in components if isinstance(e.optional_layers, Set)):
        wanted |= optional - hidden
    return wanted.union(*(each.provides for each in spec.annotators.values()))


def _read(table: CorpusTable, wanted: Set[Layer], catalog: Catalog) -> _Read:
    log, unused = Log(), set[Layer]()

    def trim(document: Document) -> Document:
        unused.update(each.name for each in document.open_layers if each.name not in wanted)
        return pruned(document, wanted)

    documents = read_corpus(table.reader, table.options.ignore, log, trim)
    require_documents(documents, table.reader, log)
    if table.options.genres:
        documents = assign_genres(documents, table.options.genres, log, catalog)
        require_documents(documents, table.reader, log)
    documents = select_documents(documents, table, log)
    require_documents(documents, table.reader, log)
    warn_of_copies(documents, log)
    return _Read(documents, log, unused)


def _joined(*sides: list[Document], spec: Spec, log: Log) -> list[Document]:
    layers = [frozenset[Layer]().union(*(each.layers for each in side)) for side in sides]
    dropped = one_sided(layers, spec.catalog)
    for layer in sorted(dropped & _wanted(spec)):
        log.warn(
            f"only one of the corpora {' and '.join(filter(None, spec.sides[::-1]))} has {layer}, "
            "so an annotator makes that layer for both"
        )
    train, test = ([each.without(dropped) for each in side] for side in sides)
    return join_corpora(train, test, spec, log)


def _having(layers: Set[Layer], documents: Iterable[Document], log: Log) -> list[Document]:
    """Leave the others out for every model, so that all are judged on the same pairs."""
    kept = []
    for document in documents:
        if lacking := layers and layers - document.layers:
            log.skip("document", f"no {min(lacking)}, which a model needs", document.id)
        else:
            kept.append(document)
    return kept
