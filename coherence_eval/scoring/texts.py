"""Scoring texts from Python."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, overload

from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.text_score import TextScore, TextScores
from coherence_eval.interfaces.texts import Reading
from coherence_eval.running.strings import Sentences, Strings, is_a_doc, is_sentences
from coherence_eval.scoring.batches import score_each
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.trained import TrainedModel
from coherence_eval.work.workers import Workers

ModelSource = str | os.PathLike[str] | TrainedModel


@overload
def score(
    text: str | Document,
    *,
    model: ModelSource = ...,
    explain: bool = ...,
    sentences: Literal["prose", "lines"] = ...,
) -> TextScore: ...


@overload
def score(
    text: Sequence[str],
    *,
    model: ModelSource = ...,
    explain: bool = ...,
    sentences: Literal["given"],
) -> TextScore: ...


@overload
def score(
    text: list[Any] | tuple[Any, ...] | Iterator[Any],
    *,
    model: ModelSource = ...,
    explain: bool = ...,
    sentences: Literal["prose", "lines"] = ...,
) -> TextScores: ...


@overload
def score(
    text: Any, *, model: ModelSource = ..., explain: bool = ..., sentences: Sentences = ...
) -> Any: ...


def score(
    text: Any,
    *,
    model: ModelSource = "default",
    explain: bool = False,
    sentences: Sentences = "prose",
) -> TextScore | TextScores:
    """Score a text, or each of several. A text is a string, a `Document` or a spaCy `Doc`.

    Several come as a list, an iterator or a pandas Series. Their ids are their numbers from 1, or
    the labels of the Series. One that is missing, too short or past a limit gets the score None
    and a reason. A single text that is past a limit raises `CorpusError`.

    `model` is what `load_model` takes or returns. `explain` adds the `links` between neighbouring
    sentences. With `sentences="lines"` each line is one sentence, and with `"given"` a text is a
    list of its sentences.
    """
    _check(text, sentences)
    is_single = isinstance(text, str | Document) or is_a_doc(text)
    labels = text.index if _is_a_series(text) else None
    if sentences == "given" and not is_single:
        text = list(text)
        is_single = is_sentences(text)
    trained = model if isinstance(model, TrainedModel) else load_model(model)
    log, strings = Log(), _strings(sentences)

    def scores(readings: Iterable[Reading]) -> list[TextScore]:
        return list(
            score_each(trained, readings, explain, log, Workers(), _catalog(), lasting=True)
        )

    if is_single:
        return scores([strings.reading("1", text, log).or_raise()])[0]
    named = enumerate(text, 1) if labels is None else zip(labels, text, strict=True)
    readings = (strings.reading(str(name), _or_none(each), log) for name, each in named)
    return TextScores(scores(readings), labels)


def as_document(name: str, text: Any, sentences: Sentences, log: Log) -> Document:
    return _strings(sentences).reading(name, text, log).or_raise().document


def _check(text: object, sentences: str) -> None:
    if isinstance(text, Mapping) or hasattr(text, "columns") or hasattr(text, "column_names"):
        raise TypeError(
            f"a {type(text).__name__} is not a text; give its column of texts, as in "
            'score(data["text"]), or the values of a dict of texts, as in score(data.values())'
        )
    if isinstance(text, bytes | os.PathLike) or not isinstance(text, Iterable | Document):
        raise TypeError(
            f"score takes a text or several, and no {type(text).__name__}; read it first"
        )
    if sentences == "given" and isinstance(text, str):
        raise TypeError('with sentences="given", a text is a list of its sentences')


def _is_a_series(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("pandas"), "Series", ()))


def _or_none(text: object) -> object:
    return None if type(text).__name__ in ("NAType", "NaTType") else text


_catalog = cache(Catalog.installed)


@cache
def _strings(sentences: Sentences) -> Strings:
    return Strings(_catalog(), sentences)
