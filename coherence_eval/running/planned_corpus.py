"""The steps between a spec and its tasks, which `run`, `check` and `grid` share."""

import platform
from collections.abc import Sequence, Set
from dataclasses import dataclass
from importlib.metadata import version
from typing import Self

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log, absorb
from coherence_eval.data.documents import Document, Layer
from coherence_eval.interfaces.component import Component
from coherence_eval.running.annotation import annotate
from coherence_eval.running.genres import assign_genres
from coherence_eval.running.language import warn_of_languages
from coherence_eval.running.reading import read_corpus, require_documents
from coherence_eval.running.windows import cut_windows
from coherence_eval.spec import Spec
from coherence_eval.spec.layer_plan import LayerPlan
from coherence_eval.work.workers import Workers


@dataclass(frozen=True)
class PlannedCorpus:
    """A spec's corpus, read but not yet annotated, with the plan for its missing layers."""

    spec: Spec
    plan: LayerPlan
    documents: list[Document]
    log: Log

    @classmethod
    def read(cls, spec: Spec) -> Self:
        log = Log()
        for problem in spec.catalog.broken + spec.catalog.clashes:
            log.warn(problem)
        documents = read_corpus(spec.corpus.reader, spec.corpus.options.ignore, log)
        require_documents(documents, spec.corpus.reader, log)
        if spec.corpus.options.genres:
            documents = assign_genres(documents, spec.corpus.options.genres, log, spec.catalog)
            require_documents(documents, spec.corpus.reader, log)
        layers = {document.layers for document in documents}
        plan = spec.plan_layers(frozenset().union(*layers), frozenset.intersection(*layers))
        documents = _having(plan.from_corpus, documents, log)
        opened = cls(spec, plan, documents, log)
        warn_of_languages(opened.components, documents, log)
        bare = [document.id for document in documents if document.relations == ()]
        if bare and any("relations" in component.needs for component in opened.components):
            log.warn(
                f"{len(bare):,} of {len(documents):,} documents, such as {bare[0]}, have an empty "
                "annotation of relations; a model that uses relations ties on them"
            )
        return opened

    @property
    def components(self) -> list[Component]:
        spec = self.spec
        annotators = self.plan.used.values()
        models = (component for _, component in spec.components)
        damage = (each for task in spec.tasks.values() for each in task.perturbations_used)
        return [spec.corpus.reader, *annotators, *models, *spec.tasks.values(), *damage]

    def versions(self) -> dict[str, str]:
        versions = {"python": platform.python_version(), "numpy": version("numpy")}
        versions |= self.spec.catalog.versions(self.components)
        for component in self.components:
            versions |= component.versions()
        return dict(sorted(versions.items()))

    def cut(self, documents: Sequence[Document], log: Log) -> list[Document]:
        windows = list(cut_windows(documents, self.spec.corpus.options.window, log))
        require_documents(windows, self.spec.corpus.reader, log)
        return windows

    def describe_tasks(self, windows: Sequence[Document], log: Log) -> dict[str, str]:
        """Say what each task would do, or raise `CorpusError` if one cannot run."""
        descriptions = {}
        for name, task in self.spec.tasks.items():
            own = Log(quiet=True)
            try:
                descriptions[name] = task.describe(windows, self.spec.seed, own)
            except CorpusError as error:
                raise CorpusError(f"tasks.{name}: {error}") from error
            absorb(log, own, same_documents=True)
        return descriptions

    def annotate(self, documents: Sequence[Document], workers: Workers) -> Sequence[Document]:
        if workers.cluster:
            workers.cluster.require(self.versions())
        documents = annotate(self.plan.annotators.values(), documents, workers, self.log)
        documents = _having(self.plan.from_annotators, documents, self.log)
        require_documents(documents, self.spec.corpus.reader, self.log)
        return documents


def _having(layers: Set[Layer], documents: Sequence[Document], log: Log) -> list[Document]:
    """Leave the others out for every model, so that all are judged on the same pairs."""
    kept = []
    for document in documents:
        if lacking := layers and layers - document.layers:
            log.skip("document", f"no {min(lacking)}, which a model needs", document.id)
        else:
            kept.append(document)
    return kept
