"""Reading a corpus, and cutting it into the documents that tasks see."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from coherence_eval.components import Reader
from coherence_eval.documents import Chain, Document, Layer, Relation
from coherence_eval.errors import CorpusError
from coherence_eval.log import Log
from coherence_eval.progress import track

SHORTEST_LAST_WINDOW = 4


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


def cut_windows(documents: Iterable[Document], size: int | None, log: Log) -> Iterator[Document]:
    """Yield consecutive pieces of `size` sentences. Without a size, yield whole documents."""
    if size is None:
        yield from documents
        return
    shortest = min(size, SHORTEST_LAST_WINDOW)
    for document in documents:
        # Each window looks only at its own annotation, or a novel would take quadratic time.
        count = -(-len(document) // size)
        relations_in: list[list[Relation]] = [[] for _ in range(count)]
        for relation in document.relations or ():
            relations_in[relation.arg1[0].sentence // size].append(relation)
        chains_in: list[list[Chain]] = [[] for _ in range(count)]
        for chain in document.chains or ():
            for number, own in groupby(sorted(chain.mentions), lambda m: m.sentence // size):
                chains_in[number].append(Chain(chain.antecedent, tuple(own)))
        for number, (relations, chains) in enumerate(zip(relations_in, chains_in, strict=True)):
            indices = range(number * size, min((number + 1) * size, len(document)))
            window_id = f"{document.id}#{number + 1}"
            if len(indices) < shortest:
                log.skip("window", f"a last piece of under {shortest} sentences", window_id)
                continue
            window = replace(
                document,
                id=window_id,
                relations=document.relations and tuple(relations),
                chains=document.chains and tuple(chains),
            ).select(indices)
            for _ in range(len(relations) - len(window.relations or ())):
                log.skip("relation", "a part lies outside the window", window_id)
            yield window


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
