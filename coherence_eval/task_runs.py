"""Running a spec's tasks on its annotated documents, each under its protocol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coherence_eval.components import Task
from coherence_eval.documents import Document
from coherence_eval.errors import CohEvalError
from coherence_eval.exhibits import Exhibit
from coherence_eval.experiment import Experiment
from coherence_eval.log import Log, absorb
from coherence_eval.models import Model, ScorerModel
from coherence_eval.open_corpus import OpenCorpus
from coherence_eval.reparsed import ReparsedModel
from coherence_eval.results import Comparison, Row, Score
from coherence_eval.workers import Workers

_PROBE, _PROBE_TASK = "leak-probe", "shuffle"


@dataclass(frozen=True)
class TaskRuns:
    corpus: OpenCorpus
    documents: Sequence[Document]
    workers: Workers
    checkpoints: Path
    _probed: dict[str, Score] = field(default_factory=dict)

    def run(self, key: str) -> Iterator[Row | Exhibit]:
        spec, plan = self.corpus.spec, self.corpus.plan
        task, protocol = spec.tasks[key], plan.protocols[key]
        models = {name: spec.models[name] for name in task.models or spec.models}
        using_relations = {name for name, model in models.items() if "relations" in model.needs}
        if protocol == "reparsed" and plan.parser:
            models |= {name: ReparsedModel(models[name], plan.parser) for name in using_relations}
        log = Log(quiet=True)
        for row in task.run(self._experiment(key, models, log, self.workers)):
            # Stamped here, so that no task can forget it.
            shown = {row.model} if row.model else set(models)
            if isinstance(row, Comparison):
                shown.add(row.baseline)
            if isinstance(row, Score | Comparison | Exhibit) and shown & using_relations:
                row = row.model_copy(update={"protocol": protocol})
            yield row
        absorb(self.corpus.log, log, same_documents=True)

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
    ) -> Experiment:
        return Experiment(
            key=key,
            documents=self.documents,
            models=models,
            seed=self.corpus.spec.seed,
            log=log,
            checkpoints=self.checkpoints,
            _workers=workers,
        )
