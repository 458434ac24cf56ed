"""Cache keys: a hash of all that a piece of work depends on."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from coherence_eval.catalog.code_marks import code_mark, files_mark
from coherence_eval.data.digests import digest_of
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()


def documents_key(documents: Iterable[Document]) -> str:
    return key_of(*map(digest_of, documents))


def components_key(components: Iterable[Component]) -> str:
    """Cover their code, their options, the files that those name, and their models' versions."""
    parts: list[object] = []
    for each in components:
        options = each.model_dump(mode="json")
        files = [files_mark(path) for path in _paths(options)]
        parts += [each.kind, each.name, code_mark(type(each)), options, files, each.versions()]
    return key_of(*parts)


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _paths(each)
    elif isinstance(value, str) and (path := Path(value)).is_absolute() and path.name:
        yield path
