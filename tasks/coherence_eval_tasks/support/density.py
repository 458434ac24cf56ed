"""Relation density: a document's relations for each sentence."""

from collections.abc import Sequence

from coherence_eval import Document, seeded_order

THIRDS = ("low", "mid", "high")


def density(document: Document) -> float:
    return len(document.relations or ()) / len(document)


def density_thirds(documents: Sequence[Document], seed: int) -> dict[str, set[int]]:
    """Part the documents' indices into three groups of equal size, by density."""
    index_of = {document.id: index for index, document in enumerate(documents)}
    ranked = [index_of[name] for name in seeded_order(index_of, "thirds", seed)]
    ranked.sort(key=lambda index: density(documents[index]))
    size = len(ranked)
    return {name: set(ranked[i * size // 3 : (i + 1) * size // 3]) for i, name in enumerate(THIRDS)}
