"""Scoring a stream of texts in batches, which workers can share and the cache can keep."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from coherence_eval.base.errors import CohEvalError, ModelError, PluginError
from coherence_eval.base.log import Log, absorb
from coherence_eval.base.printable import printable
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.catalog.code_marks import files_mark
from coherence_eval.data.documents import Document
from coherence_eval.data.text_score import TextScore
from coherence_eval.interfaces.texts import Reading
from coherence_eval.running.language import LanguageWatch
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.trained import Source, TrainedModel
from coherence_eval.work.current import working
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import NotStorableError, dump_log, load_log
from coherence_eval.work.workers import Keeping, Workers, batched

_BATCHES_AT_ONCE = 64


class _Scored(NamedTuple):
    """The scores up to the first error, and that error."""

    scores: list[TextScore]
    log: Log
    error: CohEvalError | None = None


def score_each(
    model: TrainedModel,
    texts: Iterable[Document | Reading],
    explain: bool,
    log: Log,
    workers: Workers,
    catalog: Catalog,
    *,
    lasting: bool = False,
) -> Iterator[TextScore]:
    """Yield the scores in order. Only a few batches are in memory at a time.

    With `lasting`, components may use the user's cache even where the workers keep nothing.
    """
    keeping = _KeepingScores(model, catalog) if workers.cache.keeps else None
    if workers.cluster:
        versions = (name for each in model.components for name in each.versions())
        workers.cluster.require([*catalog.versions(model.components), *versions])
    # A worker opens the model once by its name, which is lighter than sending it with each batch.
    sent = model._source if workers.are_elsewhere else model
    watch, lasting = LanguageWatch(model.components, log), lasting or workers.cache.keeps
    terms = {key: text for each in model.components for key, text in each.defined_terms.items()}
    if model._among:
        terms |= {
            "among": model._among,
            "percentile": f"The share of {model._among} that score lower.",
        }
    batches = batched(Reading(each) if isinstance(each, Document) else each for each in texts)
    for wave in batched(batches, _BATCHES_AT_ONCE if workers.are_elsewhere else 1):
        arguments = [(sent, [each.document for each in own], explain, lasting) for own in wave]
        for own, done in zip(wave, workers.each(_score_batch, arguments, keeping), strict=True):
            absorb(log, done.log)
            for reading, score in zip(own, done.scores, strict=False):
                row = _row(score, reading, watch.warnings(reading.document))
                row._terms = terms
                yield row
            if done.error:
                raise done.error


def _row(score: TextScore, reading: Reading, warnings: list[str]) -> TextScore:
    """Add what the reader knows of the text."""
    row = score.model_copy(
        update={
            "reason": printable(reading.problem) if reading.problem else score.reason,
            "warnings": [*reading.warnings, *warnings, *score.warnings],
            "kept": dict(reading.kept),
        }
    )
    row._document = reading.document
    if reading.file and reading.file != Path("-") and not reading.place:
        row._file = str(reading.file)
    return row


def _score_batch(
    model: TrainedModel | Source, batch: Sequence[Document], explain: bool, lasting: bool
) -> _Scored:
    model = load_model(*model) if isinstance(model, Source) else model
    scores = []
    with working(lasting=lasting) as log:
        try:
            return _Scored(model.score_many(batch, explain=explain), log)
        except CohEvalError as error:
            if not isinstance(error, ModelError | PluginError) or len(batch) == 1:
                return _Scored([], log, error)
        try:  # One text may be at fault, and the rows before it still count.
            for document in batch:
                scores.append(model.score(document, explain=explain))
        except CohEvalError as error:
            return _Scored(scores, log, error)
    return _Scored(scores, log)


class _KeepingScores(Keeping[_Scored]):
    def __init__(self, model: TrainedModel, catalog: Catalog) -> None:
        name = model._source.model
        self._model = key_of(
            model._source,
            isinstance(name, Path) and files_mark(name),
            components_key(model.components),
            catalog.mark,
        )

    def key(self, arguments: tuple[Any, ...]) -> str:
        _, documents, explain, _ = arguments
        raw = [each.raw for each in documents]  # It holds the lines that findings name.
        return key_of("scores", self._model, documents_key(documents), ascii(raw), explain)

    def dump(self, result: _Scored, arguments: tuple[Any, ...]) -> Any:
        # A scorer that gave no score, such as a server that was down, may give one next time.
        if result.error or any(each.score is None and each.sentences > 1 for each in result.scores):
            raise NotStorableError
        return [[each.model_dump() for each in result.scores], dump_log(result.log)]

    def load(self, stored: Any, arguments: tuple[Any, ...]) -> _Scored:
        return _Scored(list(map(TextScore.model_validate, stored[0])), load_log(stored[1]))
