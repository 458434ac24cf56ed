"""Documents, encodings and logs as plain JSON values, for the cache."""

from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Mapping
from functools import cache
from sys import intern
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document, Sentence
from coherence_eval.data.features import Features
from coherence_eval.data.layers import DocumentLayer, LayerType


class NotStorableError(Exception):
    """The value has a type of a plugin's own, so it is computed in every run."""


def dump_log(log: Log) -> Any:
    """Its counts stay out: they are of work that a later run does not pay for again."""
    return [[[*kind, places] for kind, places in log._skipped.items()], log.warnings]


def load_log(stored: Any) -> Log:
    log = Log(quiet=True)
    log._skipped = {(what, reason): Counter(places) for what, reason, places in stored[0]}
    log.warnings += stored[1]
    return log


@cache
def _codec(item: Any) -> TypeAdapter[Any]:
    return TypeAdapter(tuple[item, ...])


def dump_layers(new: Document, old: Document, known: Mapping[str, LayerType]) -> Any:
    """Return what an annotator made of `old`, if that is only layers of the `known` types."""
    added = {layer: items for layer, items in new._beside.items() if layer not in old._beside}
    rest = new._with(old._beside, sentences=old.sentences, shuffles=old.shuffles)
    if rest != old or new.fields != old.fields or any(known.get(e.name) != e for e in added):
        raise NotStorableError
    own = {layer.name: (layer._item, items) for layer, items in added.items()}
    if new.sentences is not old.sentences:
        own[""] = (Sentence, new.sentences)
    try:
        layers = {
            name: _codec(item).dump_json(tuple(items), warnings="error").decode()
            for name, (item, items) in own.items()
        }
    except ValueError as error:
        raise NotStorableError from error
    shuffles = zip(new.shuffles, old.shuffles, strict=True)
    return [
        layers,
        [
            dump_layers(mine, theirs, known)
            for mine, theirs in shuffles
            if isinstance(mine, Document) and isinstance(theirs, Document)
        ],
    ]


def load_layers(stored: Any, old: Document, known: Mapping[str, LayerType]) -> Document:
    layers, shuffles = dict(stored[0]), iter(stored[1])
    sentences = _codec(Sentence).validate_json(layers.pop("")) if "" in layers else old.sentences
    added = {
        layer: _codec(layer._item).validate_json(items)
        for name, items in layers.items()
        if isinstance(layer := known[name], DocumentLayer)
    }
    return old._with(
        old._beside | added,
        sentences=sentences,
        shuffles=tuple(
            load_layers(next(shuffles), each, known) if isinstance(each, Document) else each
            for each in old.shuffles
        ),
    )


def dump_encoding(value: Any) -> Any:
    if type(value) is Features and value.values.dtype == np.float64:
        filled = value.values != 0
        parts = (np.packbits(filled), value.values[filled])
        return ["features", value.names, len(filled), *(b64encode(p.data).decode() for p in parts)]
    if type(value) is tuple:
        return ["blocks", *map(dump_encoding, value)]
    raise NotStorableError


def load_encoding(stored: Any) -> Any:
    match stored:
        case ["features", names, rows, filled, numbers]:
            values = np.zeros(rows * len(names))
            where = np.unpackbits(np.frombuffer(b64decode(filled), np.uint8), count=len(values))
            values[where.view(bool)] = np.frombuffer(b64decode(numbers))
            return Features(tuple(map(intern, names)), values.reshape(rows, len(names)))
    return tuple(map(load_encoding, stored[1:]))
