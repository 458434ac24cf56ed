"""Reading a corpus, and cutting it into the documents that tasks see."""

from collections.abc import Collection, Iterable, Sequence

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.base.progress import track
from coherence_eval.data.documents import Document, Layer
from coherence_eval.interfaces.sources import Reader


def read_corpus(reader: Reader, ignore: Collection[Layer], log: Log) -> list[Document]:
    """Return the documents that have an order to judge."""
    documents = []
    ids: set[str] = set()
    for document in track(reader.read(log), "Reading"):
        if document.id in ids:
            raise CorpusError(f"two documents have the id {document.id!r}; rename or remove one")
        ids.add(document.id)
        if len(document) < 2:
            log.skip("document", "fewer than two sentences", document.id)
        else:
            documents.append(document.without(ignore) if ignore else document)
    _warn_of_copies(documents, log)
    return documents


def require_documents(documents: Sequence[Document], reader: Reader, log: Log) -> None:
    if not documents:
        place = getattr(reader, "path", f"the {reader.name} reader")
        causes = "".join(f"\n  left out {skipped}" for skipped in log.skipped)
        raise CorpusError(f"the corpus is empty: {place} has no document to work on{causes}")


def _warn_of_copies(documents: Iterable[Document], log: Log) -> None:
    first_with: dict[tuple[tuple[str, ...], ...], Document] = {}
    copies = []
    for document in documents:
        words = tuple(sentence.words for sentence in document.sentences)
        first = first_with.setdefault(words, document)
        if first.source != document.source:
            copies.append(f"{document.id} repeats {first.id}")
    if copies:
        log.warn(
            f"{len(copies):,} of the documents repeat another's text ({copies[0]}); "
            "a copy on each side of a split flatters every trained model"
        )
