"""Finished tasks in the cache."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.results import Comparison, Outcome, Score
from coherence_eval.interfaces.model import Model
from coherence_eval.models.reparsed import ReparsedModel
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.spec.models import dump_model
from coherence_eval.work.cache import Cache
from coherence_eval.work.keys import components_key, documents_key, key_of
from coherence_eval.work.storing import dump_log, load_log

_ROWS: dict[str, Any] = {
    each.__name__: each for each in (Score, Outcome, Comparison, Table, Heatmap, Plot)
}


def model_key(model: Model, catalog: Catalog) -> str:
    bare = model.model if isinstance(model, ReparsedModel) else model
    return key_of(dump_model(bare), components_key(model.components), catalog.mark)


@dataclass(frozen=True)
class KeptTask:
    cache: Cache
    corpus: PlannedCorpus
    task: str
    models: Mapping[str, Model]
    documents: Sequence[Document]

    def load(self) -> tuple[list[Any], Log] | None:
        if not (self.cache.keeps and (stored := self.cache.get(self._key))):
            return None
        return [_ROWS[kind].model_validate(row) for kind, row in stored[0]], load_log(stored[1])

    def keep(self, rows: Sequence[Any], log: Log) -> None:
        if self.cache.keeps and all(type(row) in _ROWS.values() for row in rows):
            dumped = [[type(row).__name__, row.model_dump()] for row in rows]
            self.cache.set(self._key, [dumped, dump_log(log)])

    @cached_property
    def _key(self) -> str:
        spec, plan = self.corpus.spec, self.corpus.plan
        task = spec.tasks[self.task]
        return key_of(
            ("task", self.task, spec.seed, plan.protocols[self.task]),
            components_key([task, *task.perturbations_used, *plan.used.values()]),
            [(name, model_key(model, spec.catalog)) for name, model in self.models.items()],
            documents_key(self.documents),
        )
