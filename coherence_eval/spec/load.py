"""From a TOML file or a mapping to a `Spec`."""

import os
import tomllib
from collections.abc import Mapping, Sequence, Set
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from coherence_eval.base.errors import Fault, SpecError
from coherence_eval.base.records import Record
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Layer
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.interfaces.task import Task
from coherence_eval.spec.checker import C, Checker, Table, dump_component
from coherence_eval.spec.corpus_table import CorpusTable, build_corpus
from coherence_eval.spec.layer_plan import LayerPlan, LayerPlanner, check_installed
from coherence_eval.spec.models import ModelBuilder, dump_model
from coherence_eval.spec.overrides import apply_overrides
from coherence_eval.spec.sweeps import Variant, expand_sweeps

SCHEMA_VERSION = 1

SpecSource = str | os.PathLike[str] | Mapping[str, Any]

_SECTIONS = ("corpus", "annotators", "models", "tasks")
_EXAMPLES = {
    "corpus": '[corpus] with name = "sample"',
    "models": '[models.grid] with preset = "entity-grid"',
    "tasks": "[tasks.shuffle]",
}


class Settings(Record):
    schema_version: int = Field(default=1, ge=1)
    seed: int = Field(default=0, ge=0)


@dataclass(frozen=True, kw_only=True)
class Spec:
    """A spec without faults. `components` holds the models' components with their keys."""

    origin: str
    catalog: Catalog
    seed: int
    corpus: CorpusTable
    annotators: Mapping[str, Annotator]
    models: Mapping[str, Model]
    variants: Mapping[str, Variant]
    components: Sequence[tuple[str, Component]]
    tasks: Mapping[str, Task]

    def plan_layers(self, somewhere: Set[Layer], everywhere: Set[Layer]) -> LayerPlan:
        """Plan again, for the layers that the documents turned out to have."""
        checker = Checker(self.catalog, Path())
        planner = LayerPlanner(checker, self.annotators, somewhere, everywhere)
        plan = planner.plan(self.components, self.tasks, self.models)
        if checker.faults:
            raise SpecError(checker.faults, self.origin)
        return plan

    def resolved(self, plan: LayerPlan) -> Table:
        """Return a spec for the same run, with every preset and default spelled out."""
        return {
            "schema_version": SCHEMA_VERSION,
            "seed": self.seed,
            "corpus": self.corpus.dump(),
            "annotators": {name: each.model_dump(mode="json") for name, each in plan.used.items()},
            "models": {name: dump_model(model) for name, model in self.models.items()},
            "tasks": {
                name: dump_component(task) | {"relations": plan.protocols[name]}
                for name, task in self.tasks.items()
            },
        }


def load_spec(
    source: SpecSource,
    catalog: Catalog,
    overrides: Mapping[str, Any] | None = None,
    *,
    with_tasks: bool = True,
    default_task: str | None = None,
) -> Spec:
    """Return the spec, or raise `SpecError` with all of its faults. No corpus file is read."""
    if isinstance(source, Mapping):
        origin, folder, table = "the spec", Path(), deepcopy(dict(source))
    else:
        origin, folder, table = os.fspath(source), Path(source).parent, _read_toml(Path(source))
    checker = Checker(catalog, folder)
    apply_overrides(table, overrides or {}, checker)
    _refuse_newer(table, origin)
    if default_task and not table.get("tasks"):
        table["tasks"] = {default_task: {}}

    sections = {name: _section(table, name, checker, with_tasks) for name in _SECTIONS}
    settings = checker.validate(Settings, table, "", _SECTIONS)
    corpus, layers = (
        build_corpus(sections["corpus"], checker) if sections["corpus"] else (None, None)
    )
    annotators = _build_each(Annotator, sections["annotators"], "annotators", checker)
    variants = expand_sweeps(sections["models"], checker)
    checker.model_keys = list(variants)
    builder = ModelBuilder({name: (v.entry, v.table) for name, v in variants.items()}, checker)
    models = builder.build_all()
    all_tasks = _build_each(Task, sections["tasks"] if with_tasks else {}, "tasks", checker)
    tasks = {name: task for name, task in all_tasks.items() if task}

    for key, component in builder.built:
        check_installed(key, component, checker)
    for name, task in tasks.items():
        for component in (task, *task.perturbations_used):
            check_installed(f"tasks.{name}", component, checker)
        for key in task.models or models:
            if key in models and (objection := task.objection_to(models[key])):
                checker.fault(f"tasks.{name}", f"the model {key} {objection}")
    if layers is not None:
        LayerPlanner(checker, annotators, layers, layers).plan(builder.built, tasks, models)
    if checker.faults or not (settings and corpus):
        raise SpecError(checker.faults, origin)
    return Spec(
        origin=origin,
        catalog=catalog,
        seed=settings.seed,
        corpus=corpus,
        annotators={name: each for name, each in annotators.items() if each},
        models=models,
        variants=variants,
        components=builder.built,
        tasks=tasks,
    )


def _read_toml(path: Path) -> Table:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        problem = f"cannot be read: {error.strerror}; `coh-eval init` writes a spec"
    except UnicodeDecodeError:
        problem = "is not UTF-8, which TOML requires; save it as UTF-8"
    except tomllib.TOMLDecodeError as error:
        problem = f"is not valid TOML: {error}"
        if "'\\'" in problem or "hex value" in problem:
            problem += "; put a path with backslashes in 'single quotes'"
    raise SpecError([Fault("", f"the file {problem}")], str(path))


def _refuse_newer(table: Table, origin: str) -> None:
    version = table.get("schema_version")
    if isinstance(version, int) and version > SCHEMA_VERSION:
        problem = f"this release reads specs up to version {SCHEMA_VERSION}; upgrade coh-eval"
        raise SpecError([Fault("schema_version", problem)], origin)


def _section(table: Table, name: str, checker: Checker, with_tasks: bool) -> Table:
    value = table.pop(name, {})
    if value == {} and name in _EXAMPLES and (with_tasks or name != "tasks"):
        checker.fault(name, f"missing; add, for example, {_EXAMPLES[name]}")
    return checker.table(value, name)


def _build_each(
    base: type[C], tables: Table, section: str, checker: Checker
) -> dict[str, C | None]:
    """Build a section whose keys name the components, unless a table's `name` says otherwise."""
    built = {}
    for name, value in tables.items():
        key = f"{section}.{name}"
        built[name] = checker.component(base, checker.table(value, key), key, name)
    return built
