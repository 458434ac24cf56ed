"""Cutting long documents into pieces of equal length."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from coherence_eval.base.log import Log
from coherence_eval.data.documents import Chain, Document, Relation

SHORTEST_LAST_WINDOW = 4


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
