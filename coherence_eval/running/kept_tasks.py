"""Finished tasks in the cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coherence_eval.base.log import Log
from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.results import Comparison, Outcome, Score
from coherence_eval.running.experiment import WorkingExperiment, model_key
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.work.cache import Cache
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import dump_log, load_log

_ROWS: dict[str, Any] = {
    each.__name__: each for each in (Score, Outcome, Comparison, Table, Heatmap, Plot)
}


@dataclass(frozen=True)
class KeptTask:
    cache: Cache
    corpus: PlannedCorpus
    experiment: WorkingExperiment

    def load(self) -> tuple[list[Any], Log] | None:
        if not (self.cache.keeps and (stored := self.cache.get(self._key))):
            return None
        return [_ROWS[kind].model_validate(row) for kind, row in stored[0]], load_log(stored[1])

    def keep(self, rows: Sequence[Any], log: Log) -> None:
        # What kept a model from scoring a text, such as a busy server, may pass.
        is_whole = not self.experiment.unscored
        if self.cache.keeps and is_whole and all(type(row) in _ROWS.values() for row in rows):
            dumped = [[type(row).__name__, row.model_dump()] for row in rows]
            self.cache.set(self._key, [dumped, dump_log(log)])

    @cached_property
    def _key(self) -> str:
        spec, plan, own = self.corpus.spec, self.corpus.plan, self.experiment
        task = spec.tasks[own.key]
        return key_of(
            ("task", own.key, own.seed, own.protocol, sorted(own._afresh.dropped)),
            components_key([task, *task.perturbations_used, *plan.used.values()]),
            [(name, model_key(model, spec.catalog)) for name, model in own.models.items()],
            documents_key(own.documents),
        )
