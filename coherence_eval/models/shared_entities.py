"""Extracting a document's entities once for all the models that have the same extractor."""

import weakref
from typing import Any

from coherence_eval.data.annotations import Entity
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.grid_parts import Extractor


class SharedEntities:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor
        # By identity, as hashing a document costs about as much as extracting from it.
        self._found: dict[int, tuple[weakref.ref[Document], list[Entity]]] = {}

    def extract(self, document: Document) -> list[Entity]:
        key, found = id(document), self._found
        if key not in found:
            entities = list(self._extractor.extract(document))
            found[key] = weakref.ref(document, lambda _: found.pop(key)), entities
        return found[key][1]

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedEntities, (self._extractor,)  # Identities mean nothing to a worker.
