"""Hashes of documents: one that results show, and one for the cache's keys."""

import hashlib
import json
from collections.abc import Iterable
from weakref import finalize

from coherence_eval.data.documents import Document

# By identity, as hashing a document is the cost to be spared.
_digests: dict[int, str] = {}


def content_hash(documents: Iterable[Document]) -> str:
    """Return a SHA-256 of what was read, which line ends and file locations do not change."""
    digest = hashlib.sha256()
    for document in documents:
        parts = [repr((document.id, document.source, document.genre, document.split))]
        for sentence in document.sentences:
            parts += (sentence.text, *sentence.words, *(sentence.tags or ()))
            parts += (*(sentence.labels or ()), repr(sentence.heads), *(sentence.types or ()))
        for relation in document.relations or ():
            arguments = (relation.arg1, relation.arg2, relation.connective)
            parts += (relation.type, *relation.senses)
            parts += (repr([tuple(span) for span in spans]) for spans in arguments)
        for chain in document.chains or ():
            parts += (chain.antecedent, repr(list(map(tuple, chain.mentions))))
        for layer in sorted(document.open_layers, key=lambda each: each.name):
            if not layer.of_written_order:  # Line ends move the places of words.
                parts += (layer.name, json.dumps(document.open_layers[layer]))
        if grid := document.grid:
            cells = (grid.rows.tolist(), grid.contents.tolist(), grid.role_sets)
            parts.append(repr((*cells, grid.proper, grid.types)))
        for each in document.shuffles:
            parts.append(content_hash([each]) if isinstance(each, Document) else repr(each))
        if document.fields:
            row = sorted(document.fields.items(), key=lambda cell: str(cell[0]))
            parts.append(repr(row).replace(r"\r\n", r"\n"))
        digest.update("\0".join(parts).encode(errors="surrogatepass"))
    return digest.hexdigest()


def digest_of(document: Document) -> str:
    """Cover all that a component can read, which is more than `content_hash` does."""
    key = id(document)
    if key not in _digests:
        grid = document.grid
        rest = (
            [each.confidence for each in document.relations or ()],
            grid and (grid.entities, grid.frequencies.tolist(), grid.columns.tolist()),
            (sorted(document.layers), document.language, list(document.open_layers)),
            [items for layer, items in document.open_layers.items() if layer.of_written_order],
            [(each.spaces, each.fine_tags, each.analyser) for each in document.sentences],
        )
        _digests[key] = hashlib.sha256(ascii((content_hash([document]), rest)).encode()).hexdigest()
        finalize(document, _digests.pop, key).atexit = False
    return _digests[key]
