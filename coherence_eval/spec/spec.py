"""A spec that has no faults."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from coherence_eval.base.errors import SpecError
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.layers import Layer
from coherence_eval.interfaces.component import Component, dump_component
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.interfaces.task import Task
from coherence_eval.models.assembled import Assembled
from coherence_eval.spec.checker import Checker, Table
from coherence_eval.spec.corpus_table import CorpusTable
from coherence_eval.spec.layer_plan import LayerPlan, LayerPlanner
from coherence_eval.spec.supply import Verdict
from coherence_eval.spec.sweeps import Variant

SCHEMA_VERSION = 1

MAIN = "corpus"
"""The key by which a task means `[corpus]`, among those of `[corpora]`."""

Sides = tuple[str, str | None]


def sides_of(task: Task) -> Sides:
    """Return the keys of the corpus that a task tests on, and of another that it learns from."""
    # An outside task may have options of these names that mean something else.
    classes = (each for each in type(task).__mro__ if each is not Task)
    its_own = {name for each in classes for name in vars(each).get("__annotations__", ())}
    test, train = (None if n in its_own else getattr(task, n) for n in ("corpus", "train_corpus"))
    return test or MAIN, train


@dataclass(frozen=True, kw_only=True)
class Spec:
    """`seeds` is None where the spec gives the one `seed`."""

    origin: str
    catalog: Catalog
    seed: int
    seeds: Sequence[int] | None
    corpora: Mapping[str, CorpusTable]
    annotators: Mapping[str, Annotator]
    models: Mapping[str, Assembled]
    variants: Mapping[str, Variant]
    tasks: Mapping[str, Task]

    @property
    def sides(self) -> Sides:
        """Those of its first task. Each of `by_corpus` has the same for all."""
        first = MAIN if MAIN in self.corpora else next(iter(self.corpora))
        return next(map(sides_of, self.tasks.values()), (first, None))

    @property
    def corpus(self) -> CorpusTable:
        return self.corpora[self.sides[0]]

    @property
    def train_corpus(self) -> CorpusTable | None:
        return None if self.sides[1] is None else self.corpora[self.sides[1]]

    @property
    def components(self) -> list[tuple[str, Component]]:
        """The models' components, with their keys."""
        return [
            (f"models.{self.variants[name].entry}.{each.kind}", each)
            for name, model in self.models.items()
            for each in model.components
        ]

    def by_corpus(self) -> list[Self]:
        """Return a spec for each group of tasks that work on the same documents."""
        groups = task_groups(self.tasks)
        if len(groups) < 2:
            return [self]
        return [
            replace(self, tasks=tasks, models=models_of(tasks, self.models))
            for tasks in groups.values()
        ]

    def plan_layers(
        self, somewhere: Set[Layer], everywhere: Set[Layer], found: Mapping[str, Verdict]
    ) -> LayerPlan:
        """Plan again, for the layers that the documents turned out to have."""
        checker = Checker(self.catalog, Path())
        planner = LayerPlanner(checker, self.annotators, somewhere, everywhere, found)
        plan = planner.plan(self.components, self.tasks, self.models)
        if checker.faults:
            raise SpecError(checker.faults, self.origin)
        return plan

    def resolved(self, plans: Sequence[LayerPlan]) -> Table:
        """Return a spec for the same run, with every preset and default spelled out."""
        protocols = {name: own for plan in plans for name, own in plan.protocols.items()}
        used = {name: each for plan in plans for name, each in plan.used.items()}
        tables = {own.key: own.dump() for own in self.corpora.values()}
        main = {"corpus": tables.pop("corpus")} if "corpus" in tables else {}
        others = {key.removeprefix("corpora."): table for key, table in tables.items()}
        return {
            "schema_version": SCHEMA_VERSION,
            **({"seeds": list(self.seeds)} if self.seeds else {"seed": self.seed}),
            **main,
            **({"corpora": others} if others else {}),
            "annotators": {name: each.model_dump(mode="json") for name, each in used.items()},
            "models": {name: model.table() for name, model in self.models.items()},
            "tasks": {
                name: dump_component(task) | {"relations": protocols[name]}
                for name, task in self.tasks.items()
            },
        }


def task_groups(tasks: Mapping[str, Task]) -> dict[Sides, dict[str, Task]]:
    groups: dict[Sides, dict[str, Task]] = {}
    for key, task in tasks.items():
        groups.setdefault(sides_of(task), {})[key] = task
    return groups


def models_of(tasks: Mapping[str, Task], models: Mapping[str, Assembled]) -> dict[str, Assembled]:
    used = {key for task in tasks.values() for key in task.models or models}
    return {key: model for key, model in models.items() if key in used}
