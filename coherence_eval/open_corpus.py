"""The steps between a spec and its tasks, which `run`, `check` and `grid` share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from coherence_eval.components import Annotator, Component
from coherence_eval.corpus import cut_windows, read_corpus, require_documents
from coherence_eval.documents import Document
from coherence_eval.errors import CorpusError, PluginError
from coherence_eval.language import warn_of_languages
from coherence_eval.log import Log
from coherence_eval.spec import Spec
from coherence_eval.spec.layers import LayerPlan
from coherence_eval.workers import Workers

_DOCUMENTS_IN_A_BATCH = 16


@dataclass(frozen=True)
class OpenCorpus:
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
        layers = {document.layers for document in documents}
        plan = spec.plan_layers(frozenset().union(*layers), frozenset.intersection(*layers))
        # Left out for every model, so that all of them are judged on the same pairs.
        for layer in sorted(plan.from_corpus):
            for document in (each for each in documents if layer not in each.layers):
                log.skip("document", f"no {layer}, which a model needs", document.id)
            documents = [document for document in documents if layer in document.layers]
        opened = cls(spec, plan, documents, log)
        warn_of_languages(opened.components, documents, log)
        return opened

    @property
    def components(self) -> list[Component]:
        spec = self.spec
        annotators = self.plan.used.values()
        return [spec.corpus.reader, *annotators, *spec.components.values(), *spec.tasks.values()]

    def cut(self, documents: Sequence[Document], log: Log) -> list[Document]:
        windows = list(cut_windows(documents, self.spec.corpus.options.window, log))
        require_documents(windows, self.spec.corpus.reader, log)
        return windows

    def describe_tasks(self, windows: Sequence[Document]) -> dict[str, str]:
        """Say what each task would do, or raise `CorpusError` if one cannot run."""
        descriptions = {}
        for name, task in self.spec.tasks.items():
            try:
                descriptions[name] = task.describe(windows, self.spec.seed)
            except CorpusError as error:
                raise CorpusError(f"tasks.{name}: {error}") from error
        return descriptions

    def annotate(self, documents: Sequence[Document], workers: Workers) -> Sequence[Document]:
        for name, annotator in self.plan.annotators.items():
            # Batches do not depend on the number of workers, so neither can the results.
            batches = [
                (annotator, documents[start : start + _DOCUMENTS_IN_A_BATCH])
                for start in range(0, len(documents), _DOCUMENTS_IN_A_BATCH)
            ]
            documents = []
            for annotated, log in workers.map(_annotate, batches, f"Annotating with {name}"):
                documents += annotated
                self.log.absorb(log)
        return documents


def _annotate(annotator: Annotator, documents: Sequence[Document]) -> tuple[list[Document], Log]:
    log = Log(quiet=True)
    annotated = list(annotator.annotate(documents, log))
    if [each.id for each in annotated] != [each.id for each in documents]:
        raise PluginError(f"the annotator {annotator.name!r} must yield every document, in order")
    return annotated, log
