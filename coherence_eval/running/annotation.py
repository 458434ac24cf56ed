"""Running annotators over many documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log, absorb
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import dump_layers, dump_log, load_layers, load_log
from coherence_eval.work.workers import Keeping, Workers, batched

Annotated = tuple[list[Document], Log]


def annotate(
    annotators: Iterable[Annotator], documents: Sequence[Document], workers: Workers, log: Log
) -> Sequence[Document]:
    for annotator in annotators:
        batches = [(annotator, batch) for batch in batched(documents)]
        documents, label = [], f"Annotating with {annotator.name}"
        for done, own in workers.map(_annotate, batches, label, _KeepingLayers(annotator)):
            documents += done
            absorb(log, own)
    return documents


def _annotate(annotator: Annotator, documents: Sequence[Document]) -> Annotated:
    log = Log(quiet=True)
    shuffles = [each for own in documents for each in own.shuffles if isinstance(each, Document)]
    annotated = list(annotator.annotate([*documents, *shuffles], log))
    if [each.id for each in annotated] != [each.id for each in [*documents, *shuffles]]:
        raise PluginError(f"the annotator {annotator.name!r} must yield every document, in order")
    done = iter(annotated[len(documents) :])
    return [
        replace(
            new, shuffles=tuple(next(done) if isinstance(s, Document) else s for s in old.shuffles)
        )
        for old, new in zip(documents, annotated, strict=False)
    ], log


@dataclass
class _KeepingLayers(Keeping[Annotated]):
    annotator: Annotator

    @cached_property
    def _annotator_key(self) -> str:
        return components_key([self.annotator])

    def key(self, arguments: tuple[Any, ...]) -> str:
        return key_of("layers", self._annotator_key, documents_key(arguments[1]))

    def dump(self, result: Annotated, arguments: tuple[Any, ...]) -> Any:
        return [list(map(dump_layers, result[0], arguments[1])), dump_log(result[1])]

    def load(self, stored: Any, arguments: tuple[Any, ...]) -> Annotated:
        return list(map(load_layers, stored[0], arguments[1])), load_log(stored[1])
