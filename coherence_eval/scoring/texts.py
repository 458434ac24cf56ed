"""Scoring a user's own texts, from strings or from files, a few at a time."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, overload

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.text_score import TextScore
from coherence_eval.interfaces.sources import Reader
from coherence_eval.scoring.batches import score_each
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.trained import TrainedModel
from coherence_eval.spec.checker import Checker
from coherence_eval.work.workers import Workers

Sentences = Literal["prose", "lines"]
ModelSource = str | os.PathLike[str] | TrainedModel

_TABLES = (".csv", ".jsonl", ".ndjson", ".tsv")


@overload
def score(
    text: str, *, model: ModelSource = ..., explain: bool = ..., sentences: Sentences = ...
) -> TextScore: ...


@overload
def score(
    text: list[str] | tuple[str, ...] | Iterator[str],
    *,
    model: ModelSource = ...,
    explain: bool = ...,
    sentences: Sentences = ...,
) -> list[TextScore]: ...


def score(
    text: str | Iterable[str],
    *,
    model: ModelSource = "default",
    explain: bool = False,
    sentences: Sentences = "prose",
) -> TextScore | list[TextScore]:
    """Score a text, or each of several. Their ids are their numbers, from 1.

    `model` is what `load_model` takes or returns. `explain` adds the `links` between neighbouring
    sentences. With `sentences="lines"`, each line is one sentence. A text of under two sentences
    gets the score None and a reason.
    """
    trained = model if isinstance(model, TrainedModel) else load_model(model)
    log, texts = Log(), [text] if isinstance(text, str) else text
    documents = (
        as_document(str(number), each, sentences, log) for number, each in enumerate(texts, 1)
    )
    scores = list(score_each(trained, documents, explain, log, Workers()))
    return scores[0] if isinstance(text, str) else scores


def as_document(name: str, text: str, sentences: Sentences, log: Log) -> Document:
    if not isinstance(text, str):
        raise TypeError(f"text {name} is {type(text).__name__}, not a string")
    document: Document = _string_reader(sentences).document(name, text, log)
    return document


@cache
def _string_reader(sentences: Sentences) -> Any:
    return _reader(Catalog.installed(), name="text", path="-", sentences=sentences)


@dataclass(frozen=True, kw_only=True)
class Files:
    """Files, folders and `-`. Tables are told by their suffix, or by a field being named."""

    paths: tuple[str, ...]
    text_field: str | None
    id_field: str | None
    sentences: Sentences
    encoding: str

    def read(self, log: Log) -> Iterator[Document]:
        """Check every path at once, and then read them one text at a time."""
        catalog = Catalog.installed()
        readers = [self._reader(catalog, path) for path in self.paths]
        return (
            replace(document, id=self._id(path, reader, document))
            for path, reader in zip(self.paths, readers, strict=True)
            for document in _not_none(reader.read(log), path)
        )

    def include(self, file: Path) -> bool:
        """Say whether it is named, or is of a kind that would be read from a named folder."""
        own, suffix = file.resolve(), file.suffix.lower()
        named = [Path(each).resolve() for each in self.paths]
        is_read = suffix in _TABLES if self._fields else suffix not in (*_TABLES, ".html")
        return own in named or (is_read and any(map(own.is_relative_to, named)))

    @property
    def _fields(self) -> dict[str, str]:
        fields = {"text_field": self.text_field, "id_field": self.id_field}
        return {key: value for key, value in fields.items() if value is not None}

    def _reader(self, catalog: Catalog, path: str) -> Reader:
        options = {"path": path, "sentences": self.sentences, "encoding": self.encoding}
        suffix = Path(path).suffix.lower()
        if suffix in _TABLES or (self._fields and suffix != ".txt"):
            return _reader(catalog, name="table", **options, **self._fields)
        return _reader(catalog, name="text", **options)

    def _id(self, path: str, reader: Reader, document: Document) -> str:
        """A text's id says which file it is from, where there are several."""
        several = len(self.paths) > 1
        if Path(path).is_dir():
            return (
                Path(path, document.id).as_posix() if several and not self.id_field else document.id
            )
        if reader.name == "table":
            return f"{path}:{document.id}" if several and not self.id_field else document.id
        return document.id if path == "-" else path


def _not_none(documents: Iterable[Document], path: str) -> Iterator[Document]:
    document = None
    for document in documents:
        yield document
    if document is None:
        raise CorpusError(f"{path} holds no text; for a folder of tables, give --text-field")


def _reader(catalog: Catalog, **table: object) -> Reader:
    checker = Checker(catalog, Path())
    reader = checker.component(Reader, table, "")
    if reader is None:
        raise CorpusError("; ".join(map(str, checker.faults)))
    return reader
