"""Scoring a stream of texts in batches, which workers can share and the cache can keep."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from coherence_eval.base.arrays import written_order
from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.catalog.code_marks import files_mark
from coherence_eval.data.documents import Document
from coherence_eval.data.text_score import TextScore
from coherence_eval.running.language import LanguageWatch
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.trained import Source, TrainedModel
from coherence_eval.work.blame import blaming
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import NotStorableError
from coherence_eval.work.workers import Keeping, Workers, batched

_BATCHES_AT_ONCE = 64

Scored = tuple[list[TextScore], CohEvalError | None]


def score_each(
    model: TrainedModel, documents: Iterable[Document], explain: bool, log: Log, workers: Workers
) -> Iterator[TextScore]:
    """Yield the scores in order. Only a few batches are in memory at a time."""
    keeping = _KeepingScores(model) if workers.cache.keeps else None
    if workers.cluster:
        versions = (name for each in model.components for name in each.versions())
        workers.cluster.require([*Catalog.installed().versions(model.components), *versions])
    # A worker opens the model once by its name, which is lighter than sending it with each batch.
    sent = model._source if workers.are_elsewhere else model
    batches = batched(map(LanguageWatch(model.components, log).see, documents))
    with blaming():
        for wave in batched(batches, _BATCHES_AT_ONCE if workers.are_elsewhere else 1):
            arguments = [(sent, batch, explain) for batch in wave]
            for scores, error in workers.each(_score_batch, arguments, keeping):
                yield from scores
                if error:
                    raise error


def _score_batch(model: TrainedModel | Source, batch: Sequence[Document], explain: bool) -> Scored:
    """Return the scores up to the first error, and that error."""
    model = load_model(*model) if isinstance(model, Source) else model
    documents = [each for each in batch if len(each) > 1]
    model.prepare(documents, list(map(written_order, documents)))
    scores = []
    try:
        with blaming():
            for document in batch:
                scores.append(model.score(document, explain=explain))
    except CohEvalError as error:
        return scores, error
    return scores, None


class _KeepingScores(Keeping[Scored]):
    def __init__(self, model: TrainedModel) -> None:
        name = model._source.model
        self._model = key_of(
            model._source,
            isinstance(name, Path) and files_mark(name),
            components_key(model.components),
            Catalog.installed().mark,
        )

    def key(self, arguments: tuple[Any, ...]) -> str:
        _, documents, explain = arguments
        return key_of("scores", self._model, documents_key(documents), explain)

    def dump(self, result: Scored, arguments: tuple[Any, ...]) -> Any:
        scores, error = result
        if error:
            raise NotStorableError
        return [each.model_dump() for each in scores]

    def load(self, stored: Any, arguments: tuple[Any, ...]) -> Scored:
        return list(map(TextScore.model_validate, stored)), None
