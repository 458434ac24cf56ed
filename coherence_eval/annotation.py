"""Running annotators over many documents."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from coherence_eval.components import Annotator
from coherence_eval.documents import Document
from coherence_eval.errors import PluginError
from coherence_eval.log import Log, absorb
from coherence_eval.workers import Workers, batched


def annotate(
    annotators: Iterable[Annotator], documents: Sequence[Document], workers: Workers, log: Log
) -> Sequence[Document]:
    for annotator in annotators:
        batches = [(annotator, batch) for batch in batched(documents)]
        documents = []
        for done, own in workers.map(_annotate, batches, f"Annotating with {annotator.name}"):
            documents += done
            absorb(log, own)
    return documents


def _annotate(annotator: Annotator, documents: Sequence[Document]) -> tuple[list[Document], Log]:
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
