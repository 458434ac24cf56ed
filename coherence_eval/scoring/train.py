"""Training one model of a spec, to keep."""

from dataclasses import replace

from coherence_eval.base.errors import ModelError, suggest
from coherence_eval.base.log import Skipped
from coherence_eval.data.digests import content_hash
from coherence_eval.data.seen import Seen
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.task import Task
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.scoring.model_file import Manifest, ModelFile
from coherence_eval.spec import Spec
from coherence_eval.spec.checker import Table, dump_component
from coherence_eval.spec.models import dump_model
from coherence_eval.work.workers import Workers


def train_model(
    spec: Spec, key: str | None, task_key: str | None, workers: Workers
) -> tuple[ModelFile, list[Skipped]]:
    """Train on the pairs that the task would train on. Return the model, and what was left out."""
    key, task_key = model_key(spec, key), _task_key(spec, task_key)
    model, task = spec.models[key], spec.tasks[task_key]
    for ranker in (each for each in model.components if isinstance(each, Ranker)):
        if type(ranker).save is Ranker.save:
            raise ModelError(f"the ranker {ranker.name!r} has no `save`, so {key} cannot be kept")
    components = [(f"models.{key}", each) for each in model.components]
    corpus = PlannedCorpus.read(
        replace(spec, models={key: model}, components=components, tasks={task_key: task})
    )
    windows = corpus.cut(corpus.annotate(corpus.documents, workers), corpus.log)
    trainee, training = TaskRuns(corpus, windows, workers).training(task_key, key)
    weights = trainee.save(trainee.fit(training))

    sources = set(training.sources)
    trained_on = [each for each in corpus.documents if each.source in sources]
    annotators = {each.name: each for each in spec.annotators.values()} | corpus.plan.used
    used = corpus.plan.used.values()
    manifest = Manifest(
        model=_without_device(dump_model(model)),
        annotators={name: each.model_dump(mode="json") for name, each in annotators.items()},
        protocol=corpus.plan.protocols[task_key] if "relations" in model.needs else None,
        analysers={name: version for each in used for name, version in each.versions().items()},
        versions=corpus.versions(),
        trained_on={
            "corpus": spec.corpus.options.name or spec.corpus.reader.name,
            "sha256": content_hash(trained_on),
            "sources": len(sources),
            "pairs": len(training.pairs),
            "window": spec.corpus.options.window,
            "task": dump_component(task),
            "seed": spec.seed,
        },
    )
    return ModelFile(manifest, weights, Seen.of(trained_on)), corpus.log.skipped


def model_key(spec: Spec, key: str | None) -> str:
    if key is None and len(spec.models) > 1:
        raise ModelError(f"choose one of the spec's models with --model: {', '.join(spec.models)}")
    if key is not None and key not in spec.models:
        raise ModelError(f"the spec has no model {key!r}; {suggest(key, spec.models)}")
    return key or next(iter(spec.models))


def _task_key(spec: Spec, key: str | None) -> str:
    able = [name for name, task in spec.tasks.items() if type(task).training is not Task.training]
    if not able:
        raise ModelError("no task of the spec gives pairs to train on; add [tasks.shuffle]")
    if key is not None and key not in able:
        raise ModelError(
            f"no task {key!r} of the spec gives pairs to train on; {suggest(key, able)}"
        )
    return key or able[0]


def _without_device(table: Table) -> Table:
    """A model trained on a GPU must open where there is none."""
    return {
        key: _without_device(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if key != "device"
    }
