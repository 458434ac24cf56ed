"""Training one model of a spec, to keep."""

from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from coherence_eval.base.arrays import FloatArray
from coherence_eval.base.errors import ModelError, suggest
from coherence_eval.base.log import Skipped, logger
from coherence_eval.data.digests import content_hash
from coherence_eval.data.documents import Document
from coherence_eval.data.seen import Seen
from coherence_eval.data.training import Training
from coherence_eval.evaluation import seeded_order
from coherence_eval.interfaces.component import dump_component
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.interfaces.task import Task
from coherence_eval.models.assembled import Assembled
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.scoring.loading import build_trained
from coherence_eval.scoring.model_file import Manifest, ModelFile
from coherence_eval.scoring.trained import Source, TrainedModel
from coherence_eval.spec import Spec
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.layer_plan import LayerPlanner
from coherence_eval.work.current import working
from coherence_eval.work.workers import Workers, batched

_MOST_REFERENCE_TEXTS = 300
_FEWEST_DEV_TEXTS = 50


def train_model(
    spec: Spec, key: str | None, task_key: str | None, workers: Workers
) -> tuple[ModelFile, list[Skipped]]:
    """Train on the pairs that the task would train on. Return the model, and what was left out."""
    key, task_key = model_key(spec, key), _task_key(spec, task_key)
    if spec.seeds and len(spec.seeds) > 1:
        logger.warning("a model file holds one model, so it is trained with the seed %d", spec.seed)
    model, task = spec.models[key], spec.tasks[task_key]
    for ranker in (each for each in model.components if isinstance(each, Ranker)):
        if type(ranker).save is Ranker.save:
            raise ModelError(f"the ranker {ranker.name!r} has no `save`, so {key} cannot be kept")
    spec = replace(spec, models={key: model}, tasks={task_key: task})
    runs = TaskRuns.prepare(PlannedCorpus.read(spec), workers)
    trainee, training = runs.training(task_key, key)
    weights = trainee.save(trainee.fit(training))

    corpus, table, sources = runs.corpus, spec.train_corpus or spec.corpus, set(training.sources)
    trained_on = [each for each in corpus.documents if each.source in sources]
    annotators = _for_texts(spec, model) | corpus.plan.used
    options = {name: each.model_dump(mode="json") for name, each in annotators.items()}
    used = corpus.plan.used.values()
    manifest = Manifest(
        model=_without(spec.catalog.local_options, model.table()),
        annotators=_without(spec.catalog.local_options, options),
        protocol=corpus.plan.supplies[task_key].protocol_of(model),
        analysers={name: version for each in used for name, version in each.versions().items()},
        versions=corpus.versions(),
        trained_on={
            "corpus": table.options.name or table.reader.name,
            "sha256": content_hash(trained_on),
            "sources": len(sources),
            "pairs": len(training.pairs),
            "window": table.options.window,
            "task": dump_component(task),
            "seed": spec.seed,
            "percentiles": "its training texts",
            "layout": not (task.reorders or task.writes_texts),
        },
    )
    file = ModelFile(manifest, weights, Seen.of(trained_on))
    texts = _reference_texts(runs.documents, training)
    return replace(file, reference=_reference(file, texts, spec, workers)), corpus.log.skipped


def _for_texts(spec: Spec, model: Assembled) -> dict[str, Annotator]:
    """Return the spec's annotators, and those that will stand in for the corpus's annotation."""
    named = {each.name: each for each in spec.annotators.values()}
    planner = LayerPlanner(Checker(spec.catalog, Path()), named, set(), set())
    return named | planner.plan_for_texts([("", each) for each in model.components], model).used


def _reference_texts(documents: Sequence[Document], training: Training[Any]) -> list[Document]:
    """A model scores the texts that it learned from too well, so dev texts come first."""
    dev, train = (
        [each for each in documents if each.source in sources]
        for sources in (set(training.dev.sources if training.dev else ()), set(training.sources))
    )
    by_id = {each.id: each for each in (dev if len(dev) >= _FEWEST_DEV_TEXTS else dev + train)}
    return [by_id[name] for name in seeded_order(by_id, "reference")[:_MOST_REFERENCE_TEXTS]]


def _reference(
    file: ModelFile, texts: Sequence[Document], spec: Spec, workers: Workers
) -> FloatArray | None:
    """Score the texts as `score` will, by the model's own annotators and not from gold layers."""
    quiet = replace(file, manifest=file.manifest.model_copy(update={"protocol": None}))
    try:
        trained = build_trained(Source("the new model", {}), quiet, spec.catalog)
        batches = [(trained, batch, workers.cache.keeps) for batch in batched(texts)]
        scores = Workers().map(_scores, batches, "Finding the percentiles")
    except ModelError as error:
        logger.warning("the model gets no percentiles, as it cannot score texts here: %s", error)
        return None
    return np.sort([each for batch in scores for each in batch]) if any(scores) else None


def _scores(model: TrainedModel, documents: Sequence[Document], lasting: bool) -> list[float]:
    with working(lasting=lasting):
        return [each.score for each in model.score_many(documents) if each.score is not None]


def model_key(spec: Spec, key: str | None) -> str:
    if key is None and len(spec.models) > 1:
        raise ModelError(f"choose one of the spec's models with --model: {', '.join(spec.models)}")
    if key is not None and key not in spec.models:
        raise ModelError(f"the spec has no model {key!r}; {suggest(key, spec.models)}")
    return key or next(iter(spec.models))


def _task_key(spec: Spec, key: str | None) -> str:
    able = [name for name, task in spec.tasks.items() if type(task).training is not Task.training]
    if not able:
        usual = spec.catalog.usual_task.get("name")
        raise ModelError(f"no task of the spec gives pairs to train on; add [tasks.{usual}]")
    if key is not None and key not in able:
        raise ModelError(
            f"no task {key!r} of the spec gives pairs to train on; {suggest(key, able)}"
        )
    return key or able[0]


def _without(names: Set[str], table: Any) -> Any:
    if isinstance(table, dict):
        return {key: _without(names, each) for key, each in table.items() if key not in names}
    return [_without(names, each) for each in table] if isinstance(table, list) else table
