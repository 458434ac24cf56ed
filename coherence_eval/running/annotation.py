"""Running annotators over many documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from coherence_eval.base.log import Log, absorb
from coherence_eval.catalog.catalog import LAYER, Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import LayerType
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.annotating import annotate_checked
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import dump_layers, dump_log, load_layers, load_log
from coherence_eval.work.workers import Keeping, Workers, batched

Annotated = tuple[list[Document], Log]


def annotate(
    annotators: Iterable[Annotator],
    documents: Sequence[Document],
    catalog: Catalog,
    workers: Workers,
    log: Log,
) -> Sequence[Document]:
    layers = {each.name: each.value for each in catalog.offers(LAYER)}
    for annotator in annotators:
        batches = [(annotator, batch) for batch in batched(documents)]
        documents, label = [], f"Annotating with {annotator.name}"
        for done, own in workers.map(_annotate, batches, label, _KeepingLayers(annotator, layers)):
            documents += done
            absorb(log, own)
    return documents


def _annotate(annotator: Annotator, documents: Sequence[Document]) -> Annotated:
    log = Log(quiet=True)
    shuffles = [each for own in documents for each in own.shuffles if isinstance(each, Document)]
    annotated = annotate_checked(annotator, [*documents, *shuffles], log)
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
    layers: Mapping[str, LayerType]

    @cached_property
    def _annotator_key(self) -> str:
        provided = [self.layers.get(name) for name in sorted(self.annotator.provides)]
        return key_of(components_key([self.annotator]), provided)

    def key(self, arguments: tuple[Any, ...]) -> str:
        return key_of("layers", self._annotator_key, documents_key(arguments[1]))

    def dump(self, result: Annotated, arguments: tuple[Any, ...]) -> Any:
        pairs = zip(result[0], arguments[1], strict=True)
        return [[dump_layers(*each, self.layers) for each in pairs], dump_log(result[1])]

    def load(self, stored: Any, arguments: tuple[Any, ...]) -> Annotated:
        pairs = zip(stored[0], arguments[1], strict=True)
        return [load_layers(*each, self.layers) for each in pairs], load_log(stored[1])
