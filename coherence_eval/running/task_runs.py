"""Running a spec's tasks on its annotated documents, each under its protocol."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.log import Log, absorb
from coherence_eval.base.records import Protocol
from coherence_eval.data.documents import Document
from coherence_eval.data.exhibits import Exhibit
from coherence_eval.data.results import Comparison, Outcome, Row, Score
from coherence_eval.data.training import Training
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.scorers import Scorer
from coherence_eval.interfaces.task import Task
from coherence_eval.models.reparsed import ReparsedModel
from coherence_eval.models.simple import ScorerModel
from coherence_eval.running.experiment import WorkingExperiment
from coherence_eval.running.kept_tasks import KeptTask, model_key
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.work.workers import Workers

_PROBE, _PROBE_TASK = "leak-probe", "shuffle"


@dataclass(frozen=True)
class TaskRuns:
    corpus: PlannedCorpus
    documents: Sequence[Document]
    workers: Workers
    _probed: dict[str, Score] = field(default_factory=dict)

    def run(self, key: str) -> Iterator[Row | Exhibit]:
        spec = self.corpus.spec
        task = spec.tasks[key]
        models = {name: self._under(key, name) for name in task.models or spec.models}
        for scorer in (spec.catalog.find(Scorer.kind, name).value() for name in task.beside):
            if ScorerModel(scorer) not in models.values():
                name = f"plain {scorer.name}" if scorer.name in spec.models else scorer.name
                models[name] = ScorerModel(scorer)
        kept = KeptTask(self.workers.cache, self.corpus, key, models, self.documents)
        if finished := kept.load():
            rows, log = finished
            yield from rows
        else:
            rows, log = [], Log(quiet=True)
            for row in self._rows(key, models, log):
                rows.append(row)
                yield row
            kept.keep(rows, log)
        absorb(self.corpus.log, log, same_documents=True)

    def _rows(self, key: str, models: Mapping[str, Model], log: Log) -> Iterator[Any]:
        task = self.corpus.spec.tasks[key]
        protocols = {name: self._protocol(key, model) for name, model in models.items()}
        tested: set[str] = set()
        for row in task.run(self._experiment(key, models, log, self.workers)):
            if isinstance(row, Outcome):
                tested.add(row.document)
            else:
                # Stamped here, so that no task can forget it.
                shown = {row.model} if row.model else set(models)
                if isinstance(row, Comparison):
                    shown.add(row.baseline)
                own = {protocols.get(name) for name in shown}
                if protocol := "retained" if "retained" in own else max(own, key=bool):
                    row = row.model_copy(update={"protocol": protocol})
            yield row
        self._warn_of_training_data(key, models, tested, log)

    def training(self, key: str, name: str) -> tuple[Model, Training[Any]]:
        """Return a model as this task sees it, and the task's pairs to train it on."""
        model = self._under(key, name)
        experiment = self._experiment(key, {name: model}, self.corpus.log, self.workers)
        return model, self.corpus.spec.tasks[key].training(experiment, name)

    def _under(self, key: str, name: str) -> Model:
        model, plan = self.corpus.spec.models[name], self.corpus.plan
        if plan.protocols[key] == "reparsed" and plan.parser and "relations" in model.needs:
            return ReparsedModel(model, plan.parser)
        return model

    def _protocol(self, key: str, model: Model) -> Protocol | None:
        if "relations" in model.needs:
            return self.corpus.plan.protocols[key]
        scorers = (each for each in model.components if isinstance(each, Scorer))
        return "reparsed" if any(each.reparses for each in scorers) else None

    def _warn_of_training_data(
        self, key: str, models: Mapping[str, Model], tested: Set[str], log: Log
    ) -> None:
        documents = [each for each in self.documents if not tested or each.id in tested]
        components = [each for model in models.values() for each in model.components]
        components += self.corpus.plan.annotators.values()
        for component in {repr(each): each for each in components}.values():
            if seen := [each.id for each in documents if component.has_seen(each)]:
                log.warn(
                    f"tasks.{key}: {len(seen):,} of the {len(documents):,} test documents, such as "
                    f"{seen[0]}, were in the training data of the {component.kind} "
                    f"{component.name!r}, which flatters the models that use it"
                )

    def probe_leak(self, key: str) -> Score | None:
        """Return the leak probe's accuracy on a shuffle task's pairs, or else on all documents."""
        catalog, task = self.corpus.spec.catalog, self.corpus.spec.tasks[key]
        try:
            probe = ScorerModel(catalog.find("scorer", _PROBE).value())
            if task.name != _PROBE_TASK:
                task = catalog.find(Task.kind, _PROBE_TASK).value(folds=2)
            if repr(task) not in self._probed:
                rows = task.run(self._experiment(key, {_PROBE: probe}, Log(quiet=True), Workers()))
                self._probed[repr(task)] = next(row for row in rows if isinstance(row, Score))
        except CohEvalError as error:
            self.corpus.log.warn(f"the leak probe could not run beside tasks.{key}: {error}")
            return None
        return self._probed[repr(task)].model_copy(update={"task": key, "protocol": "retained"})

    def _experiment(
        self, key: str, models: Mapping[str, Model], log: Log, workers: Workers
    ) -> WorkingExperiment:
        afresh = self.corpus.plan.afresh.get(key)
        return WorkingExperiment(
            key=key,
            documents=self.documents,
            models=models,
            seed=self.corpus.spec.seed,
            log=log,
            checkpoints=workers.checkpoints,
            protocol=self.corpus.plan.protocols[key],
            _parser=self.corpus.plan.parser,
            _annotators=list(afresh.annotators.values()) if afresh else None,
            _workers=workers,
            _model_key=partial(model_key, catalog=self.corpus.spec.catalog),
        )
