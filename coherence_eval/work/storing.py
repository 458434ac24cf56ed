"""Documents, encodings and logs as plain JSON values, for the cache."""

from base64 import b64decode, b64encode
from dataclasses import fields, replace
from sys import intern
from typing import Any

import numpy as np

from coherence_eval.base.log import Log
from coherence_eval.data.annotations import Chain, Mention, Relation, Span
from coherence_eval.data.documents import Document, Sentence
from coherence_eval.data.features import Features
from coherence_eval.models.reparsed import Reparsed

_COLUMNS = [each.name for each in fields(Sentence)]


class NotStorableError(Exception):
    """The value has a type of a plugin's own, so it is computed in every run."""


def dump_log(log: Log) -> Any:
    return [[[*kind, places] for kind, places in log._skipped.items()], log.warnings]


def load_log(stored: Any) -> Log:
    log = Log(quiet=True)
    for what, reason, places in stored[0]:
        for place, count in places.items():
            for _ in range(count):
                log.skip(what, reason, place)
    log.warnings += stored[1]
    return log


def dump_layers(new: Document, old: Document) -> Any:
    """Return what an annotator made of `old`."""
    if replace(old, sentences=new.sentences, relations=new.relations, chains=new.chains) != replace(
        new, shuffles=old.shuffles
    ):
        raise NotStorableError
    return [
        [[getattr(each, column) for column in _COLUMNS] for each in new.sentences],
        new.relations
        and [[r.type, r.senses, r.arg1, r.arg2, r.connective, r.confidence] for r in new.relations],
        new.chains,
        [
            dump_layers(mine, own)
            for mine, own in zip(new.shuffles, old.shuffles, strict=True)
            if isinstance(mine, Document) and isinstance(own, Document)
        ],
    ]


def load_layers(stored: Any, old: Document) -> Document:
    sentences, relations, chains, shuffles = stored
    rest = iter(shuffles)
    return replace(
        old,
        sentences=tuple(map(_sentence, sentences)),
        relations=None if relations is None else tuple(_relation(*each) for each in relations),
        chains=None
        if chains is None
        else tuple(Chain(name, tuple(Mention(*m) for m in own)) for name, own in chains),
        shuffles=tuple(
            load_layers(next(rest), each) if isinstance(each, Document) else each
            for each in old.shuffles
        ),
    )


def _sentence(columns: list[Any]) -> Sentence:
    own: list[Any] = [_as_tuple(each) if isinstance(each, list) else each for each in columns]
    return Sentence(**dict(zip(_COLUMNS, own, strict=True)))


def _as_tuple(column: list[Any]) -> tuple[Any, ...]:
    return tuple(map(intern, column) if column and isinstance(column[0], str) else column)


def _relation(kind: str, senses: list[str], *rest: Any) -> Relation:
    arg1, arg2, connective = (tuple(Span(*span) for span in own) for own in rest[:3])
    return Relation(
        type=kind,
        senses=tuple(senses),
        arg1=arg1,
        arg2=arg2,
        connective=connective,
        confidence=rest[3],
    )


def dump_encoding(value: Any) -> Any:
    if type(value) is Features and value.values.dtype == np.float64:
        filled = value.values != 0
        parts = (np.packbits(filled), value.values[filled])
        return ["features", value.names, len(filled), *(b64encode(p.data).decode() for p in parts)]
    if type(value) is tuple:
        return ["blocks", *map(dump_encoding, value)]
    if type(value) is Reparsed:
        return ["reparsed", dump_log(value.log), *map(dump_encoding, value.versions)]
    raise NotStorableError


def load_encoding(stored: Any) -> Any:
    match stored:
        case ["features", names, rows, filled, numbers]:
            values = np.zeros(rows * len(names))
            where = np.unpackbits(np.frombuffer(b64decode(filled), np.uint8), count=len(values))
            values[where.view(bool)] = np.frombuffer(b64decode(numbers))
            return Features(_as_tuple(names), values.reshape(rows, len(names)))
        case ["reparsed", log, *versions]:
            return Reparsed(list(map(load_encoding, versions)), load_log(log))
    return tuple(map(load_encoding, stored[1:]))
