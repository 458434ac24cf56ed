"""Running a spec's tasks on its annotated documents, each under its protocol."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from coherence_eval.base.log import Log, absorb
from coherence_eval.base.records import Protocol
from coherence_eval.data.documents import Document, for_reordering
from coherence_eval.data.exhibits import Exhibit
from coherence_eval.data.results import Comparison, Outcome, Row
from coherence_eval.data.training import Training
from coherence_eval.interfaces.blame import blamed, called
from coherence_eval.interfaces.scorers import Scorer
from coherence_eval.models.assembled import Assembled
from coherence_eval.models.simple import ScorerModel
from coherence_eval.running.experiment import WorkingExperiment
from coherence_eval.running.kept_tasks import KeptTask
from coherence_eval.running.order_trials import try_orders
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.seeds import over_seeds
from coherence_eval.work.workers import Workers


@dataclass(frozen=True)
class TaskRuns:
    """`documents` are the corpus's, annotated and cut into windows."""

    corpus: PlannedCorpus
    documents: Sequence[Document]
    workers: Workers

    @classmethod
    def prepare(cls, corpus: PlannedCorpus, workers: Workers) -> Self:
        whole = corpus.annotate(corpus.documents, workers)
        windows = corpus.cut(whole, corpus.log)
        found = try_orders(corpus, whole, windows, workers)
        return cls(corpus.knowing(found) if found else corpus, windows, workers)

    def run(self, key: str) -> Iterator[Row | Exhibit]:
        spec = self.corpus.spec
        if spec.seeds:
            return over_seeds({seed: self._run(key, seed) for seed in spec.seeds})
        return self._run(key, spec.seed)

    def models(self, key: str) -> dict[str, Assembled]:
        """Return the task's models as the spec has them, and those that it runs beside them."""
        spec = self.corpus.spec
        task = spec.tasks[key]
        models = {name: spec.models[name] for name in task.models or spec.models}
        for scorer in (spec.catalog.find(Scorer.kind, name).value() for name in task.beside):
            if ScorerModel(scorer=scorer) not in models.values():
                name = f"plain {scorer.name}" if scorer.name in spec.models else scorer.name
                models[name] = ScorerModel(scorer=scorer)
        return models

    def experiment(
        self, key: str, models: Mapping[str, Assembled], seed: int, log: Log
    ) -> WorkingExperiment:
        """Return what the task with this key is handed, to run these models."""
        spec, plan = self.corpus.spec, self.corpus.plan
        task, supply = spec.tasks[key], plan.supplies[key]
        fitted = {
            name: supply.fit(model).allowing_no_score(or_nan=task.takes_unscored)
            for name, model in models.items()
        }
        return WorkingExperiment(
            key=key,
            documents=self._to_reorder if task.reorders else self.documents,
            models=fitted,
            seed=seed,
            log=log,
            checkpoints=self.workers.checkpoints,
            protocol=supply.protocol,
            _catalog=spec.catalog,
            _workers=self.workers,
            _afresh=supply.afresh_for(
                supply.afresh.keys() | self.corpus.somewhere | plan.from_annotators
            ),
            _annotators=[*plan.new_texts[key].values()] if key in plan.new_texts else None,
        )

    def training(self, key: str, name: str) -> tuple[Assembled, Training[Any]]:
        """Return a model as this task sees it, and the task's pairs to train it on."""
        spec = self.corpus.spec
        experiment = self.experiment(key, {name: spec.models[name]}, spec.seed, self.corpus.log)
        with blamed(spec.tasks[key]):
            return experiment.models[name], spec.tasks[key].training(experiment, name)

    @cached_property
    def _to_reorder(self) -> list[Document]:
        return list(map(for_reordering, self.documents))

    def _run(self, key: str, seed: int) -> Iterator[Row | Exhibit]:
        models, log = self.models(key), Log(quiet=True)
        experiment = self.experiment(key, models, seed, log)
        kept = KeptTask(self.workers.cache, self.corpus, experiment)
        supply = self.corpus.plan.supplies[key]
        protocols = {name: supply.protocol_of(model) for name, model in models.items()}
        if finished := kept.load():
            rows, log = finished
            yield from (_stamped(row, protocols) for row in rows)
        else:
            rows = []
            with blamed(task := self.corpus.spec.tasks[key]):
                for row in task.run(experiment):
                    rows.append(row)
                    yield _stamped(row, protocols)
            tested = {row.document for row in rows if isinstance(row, Outcome)}
            self._warn_of_training_data(experiment, tested)
            kept.keep(rows, log)
        absorb(self.corpus.log, log, same_documents=True)

    def _warn_of_training_data(self, experiment: WorkingExperiment, tested: Set[str]) -> None:
        documents = [each for each in self.documents if not tested or each.id in tested]
        components = [each for model in experiment.models.values() for each in model.components]
        components += self.corpus.plan.annotators.values()
        for component in {repr(each): each for each in components}.values():
            with blamed(component):
                seen = [each.id for each in documents if component.has_seen(each)]
            if seen:
                experiment.log.warn(
                    f"tasks.{experiment.key}: {len(seen):,} of the {len(documents):,} test "
                    f"documents, such as {seen[0]}, were in the training data of "
                    f"{called(component)}, which flatters the models that use it"
                )


def _stamped(row: Any, protocols: Mapping[str, Protocol | None]) -> Any:
    """The core labels each figure with its protocol, so that no task can forget to."""
    if isinstance(row, Outcome):
        return row
    shown = {row.model} if row.model else set(protocols)
    if isinstance(row, Comparison):
        shown.add(row.baseline)
    own = {protocols.get(name) for name in shown}
    protocol = "retained" if "retained" in own else max(own, key=bool)
    return row.model_copy(update={"protocol": protocol}) if protocol else row
