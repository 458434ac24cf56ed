"""Reading a corpus, and checking the documents that its reader gives."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.base.progress import track
from coherence_eval.data.documents import Document, Layer
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.sources import Reader


def read_corpus(
    reader: Reader,
    ignore: Collection[Layer],
    log: Log,
    trim: Callable[[Document], Document] = lambda document: document,
) -> list[Document]:
    """Return the documents that have an order to judge, each as `trim` leaves it."""
    documents = []
    ids: set[str] = set()
    for document in track(_read(reader, log), "Reading"):
        if document.id in ids:
            raise CorpusError(f"two documents have the id {document.id!r}; rename or remove one")
        ids.add(document.id)
        if len(document) < 2:
            log.skip("document", "fewer than two sentences", document.id)
        else:
            documents.append(trim(document.without(ignore) if ignore else document))
    return documents


def _read(reader: Reader, log: Log) -> Iterator[Document]:
    with blamed(reader):
        for document in reader.read(log):
            if not isinstance(document, Document):
                raise TypeError(f"it must yield documents, and yields a {type(document).__name__}")
            yield document


def require_documents(documents: Sequence[Document], reader: Reader, log: Log) -> None:
    if not documents:
        place = getattr(reader, "path", f"the {reader.name} reader")
        causes = "".join(f"\n  left out {skipped}" for skipped in log.skipped)
        raise CorpusError(f"the corpus is empty: {place} has no document to work on{causes}")


def warn_of_copies(documents: Iterable[Document], log: Log) -> None:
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
