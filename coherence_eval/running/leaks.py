"""What each layer that depends on the order did to a run: its leak figure, and a note."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from coherence_eval.base.errors import CohEvalError, PluginError
from coherence_eval.base.log import Log
from coherence_eval.data.layers import RELATIONS, Layer
from coherence_eval.data.results import Score
from coherence_eval.interfaces.blame import blamed, called
from coherence_eval.interfaces.task import Task
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.models import ModelBuilder
from coherence_eval.spec.supply import Supply
from coherence_eval.work.workers import Workers


def measure_leaks(runs: TaskRuns, keys: Iterable[str]) -> Iterator[Score]:
    """Yield, for each gold layer of these tasks, how often it alone tells the original order."""
    measured: dict[str, Score] = {}
    for key in keys:
        needs = set(runs.corpus.spec.tasks[key].needs)
        needs.update(*(model.needs for model in runs.models(key).values()))
        gold = runs.corpus.plan.supplies[key].gold_behind(needs)
        for layer in sorted(gold, key=lambda name: (name != RELATIONS.name, name)):
            try:
                score = _measure(runs, key, layer, measured)
            except CohEvalError as error:
                runs.corpus.log.warn(f"the leak probe could not run beside tasks.{key}: {error}")
                continue
            part = {} if layer == RELATIONS.name else {"layer": layer}
            yield score.model_copy(update={"task": key, "slice": part, "protocol": "retained"})


def _measure(runs: TaskRuns, key: str, layer: Layer, measured: dict[str, Score]) -> Score:
    """A task of the test's own kind lends its pairs."""
    spec = runs.corpus.spec
    checker, probe = (
        Checker(spec.catalog, Path()),
        spec.catalog.leak_probe(spec.catalog.layer(layer)),
    )
    model = ModelBuilder({}, checker).build(probe, "model")
    task = checker.component(Task, spec.catalog.usual_task, "task")
    if not (model and task):
        raise PluginError("; ".join(map(str, checker.faults)))
    task = spec.tasks[key] if spec.tasks[key].name == task.name else task
    if (own := repr((task, layer))) not in measured:
        name, quick = model.components[0].name, replace(runs, workers=Workers())
        with blamed(task):
            rows = task.run(quick.experiment(key, {name: model}, spec.seed, Log(quiet=True)))
            measured[own] = next(row for row in rows if isinstance(row, Score))
    return measured[own]


def order_notes(runs: TaskRuns) -> Iterator[str]:
    """The label of each figure says the same of relations."""
    for key, supply in runs.corpus.plan.supplies.items():
        models = runs.models(key)
        for layer in sorted((supply.afresh.keys() | supply.gold.keys()) - {RELATIONS.name}):
            users = ", ".join(name for name, model in models.items() if layer in model.needs)
            if users and supply.reorders and layer in supply.afresh:
                yield (
                    f"The layer {layer} depends on the order of the sentences, so "
                    f"{called(supply.afresh[layer][-1])} made it afresh for every order ({users})."
                )
            elif users and layer not in supply.afresh:
                yield (
                    f"The layer {layer} was annotated on the original order, which may "
                    f"flatter {users}."
                    + (_how_to_remake(supply) if supply.protocol == "reparsed" else "")
                )


def _how_to_remake(supply: Supply) -> str:
    if supply.is_asked_for:
        return " No annotator of the spec can make it afresh."
    return ' With relations = "reparsed", an annotator makes it afresh, if there is one.'
