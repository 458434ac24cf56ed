"""From a TOML file or a mapping to a `Spec`."""

import os
import tomllib
from collections.abc import Mapping, Set
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from coherence_eval.base.errors import Fault, SpecError, suggest
from coherence_eval.base.records import Record
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.layers import Layer
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.sources import Annotator, Reader
from coherence_eval.interfaces.task import Task
from coherence_eval.models.assembled import Assembled
from coherence_eval.spec.checker import C, Checker, Table
from coherence_eval.spec.corpus_table import CorpusTable, build_corpus, one_sided
from coherence_eval.spec.layer_plan import Components, LayerPlanner, check_installed
from coherence_eval.spec.models import ModelBuilder
from coherence_eval.spec.overrides import apply_overrides
from coherence_eval.spec.spec import MAIN, SCHEMA_VERSION, Spec, models_of, sides_of, task_groups
from coherence_eval.spec.sweeps import expand_sweeps

MOST_SEEDS = 100
MOST_CORPORA = 64

SpecSource = str | os.PathLike[str] | Mapping[str, Any]
Corpora = dict[str, tuple[CorpusTable | None, Set[Layer] | None]]

_SECTIONS = ("corpus", "corpora", "annotators", "models", "tasks", "suite")
_EXAMPLES = {
    "corpus": '[corpus] with name = "sample"',
    "models": '[models.grid] with preset = "entity-grid"',
    "tasks": "[tasks.shuffle]",
}


class Settings(Record):
    schema_version: int = Field(default=1, ge=1)
    seed: int = Field(default=0, ge=0)
    seeds: tuple[Annotated[int, Field(ge=0)], ...] | None = Field(
        default=None, description="Run once for each, and report the mean. In place of `seed`."
    )

    @field_validator("seeds")
    @classmethod
    def _check_seeds(cls, seeds: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if seeds is not None and not 1 <= len(set(seeds)) == len(seeds) <= MOST_SEEDS:
            raise ValueError(f"give from 1 to {MOST_SEEDS} different seeds")
        return seeds


def load_spec(
    source: SpecSource,
    catalog: Catalog,
    overrides: Mapping[str, Any] | None = None,
    *,
    with_tasks: bool = True,
    default_task: str | None = None,
    reader: Reader | None = None,
) -> Spec:
    """Return the spec, or raise `SpecError` with all of its faults. No corpus file is read.

    With a `reader`, that gives the documents of `[corpus]`.
    """
    if isinstance(source, Mapping):
        origin, folder, table = "the spec", Path(), deepcopy(dict(source))
    else:
        origin, folder, table = os.fspath(source), Path(source).parent, read_toml(Path(source))
    checker = Checker(catalog, folder)
    apply_overrides(table, overrides or {}, checker)
    _refuse_newer(table, origin)
    if default_task and not table.get("tasks"):
        table["tasks"] = {default_task: {}}

    optional = {"corpus": bool(reader or table.get("corpora")), "tasks": not with_tasks}
    sections = {name: _section(table, name, checker, optional.get(name)) for name in _SECTIONS}
    settings = checker.validate(Settings, _one_of_seeds(table, checker), "", _SECTIONS)
    corpora = _build_corpora(sections["corpus"], sections["corpora"], reader, checker)
    annotators = _build_each(Annotator, sections["annotators"], "annotators", checker)
    variants = expand_sweeps(sections["models"], checker)
    checker.model_keys = list(variants)
    builder = ModelBuilder({name: (v.entry, v.table) for name, v in variants.items()}, checker)
    models = builder.build_all()
    all_tasks = _build_each(Task, sections["tasks"] if with_tasks else {}, "tasks", checker)
    tasks = {name: task for name, task in all_tasks.items() if task}

    for key, component in builder.built:
        check_installed(key, component, checker)
    for name, annotator in annotators.items():
        for layer in sorted(annotator.provides) if annotator else ():
            checker.layer(layer, f"annotators.{name}", f"it provides {layer}, but ")
    for name, task in tasks.items():
        _check_task(f"tasks.{name}", task, models, corpora, checker)
    _plan_layers(builder.built, annotators, tasks, models, corpora, checker)
    if checker.faults or not settings:
        raise SpecError(checker.faults, origin)
    return Spec(
        origin=origin,
        catalog=catalog,
        seed=settings.seeds[0] if settings.seeds else settings.seed,
        seeds=settings.seeds,
        corpora={key: corpus for key, (corpus, _) in corpora.items() if corpus},
        annotators={name: each for name, each in annotators.items() if each},
        models=models,
        variants=variants,
        tasks=tasks,
    )


def _one_of_seeds(table: Table, checker: Checker) -> Table:
    """Whichever of `seed` and `seeds` was typed in a shell replaces the other."""
    if {"seed", "seeds"} <= table.keys():
        untyped = {"seed", "seeds"} - checker.overridden
        if len(untyped) == 1:
            del table[untyped.pop()]
        else:
            checker.fault("seeds", "give `seed` or `seeds`, not both")
    return table


def _build_corpora(main: Table, others: Table, reader: Reader | None, checker: Checker) -> Corpora:
    corpora = {MAIN: build_corpus(main, checker, given=reader)} if main or reader else {}
    if len(others) > MOST_CORPORA:
        checker.fault("corpora", f"it has {len(others):,}, and the limit is {MOST_CORPORA}")
        return dict.fromkeys(others, (None, None)) | corpora
    for name, value in others.items():
        key = f"corpora.{name}"
        if name in corpora:
            checker.fault(key, f"the key {MAIN!r} stands for [corpus]; choose another")
        else:
            corpora[name] = build_corpus(checker.table(value, key), checker, key)
    return corpora


def _check_task(
    key: str, task: Task, models: Mapping[str, Assembled], corpora: Corpora, checker: Checker
) -> None:
    for component in (task, *task.perturbations_used):
        check_installed(key, component, checker)
    for name in (name for name in task.models or models if name in models):
        with blamed(task):
            objection = task.objection_to(models[name])
        if objection:
            checker.fault(key, f"the model {name} {objection}")
    test, train = sides_of(task)
    for option, side in (("corpus", test), ("train_corpus", train)):
        if corpora and side is not None and side not in corpora:
            missing = "missing, as the spec has no [corpus]"
            problem = missing if side == MAIN else f"the spec has no corpus {side!r}"
            checker.fault(f"{key}.{option}", f"{problem}; {suggest(side, corpora)}")
    if train == test:
        checker.fault(f"{key}.train_corpus", "it is the corpus that the task tests on")
    elif train and not task.transfers:
        checker.fault(f"{key}.train_corpus", f"{task.name!r} cannot learn from another corpus")


def _plan_layers(
    built: Components,
    annotators: Mapping[str, Annotator | None],
    tasks: Mapping[str, Task],
    models: Mapping[str, Assembled],
    corpora: Corpora,
    checker: Checker,
) -> None:
    """Find the faults that show already in the layers that the readers can give."""
    groups = task_groups(tasks) or {(next(iter(corpora), MAIN), None): {}}
    for sides, own_tasks in groups.items():
        layers = [corpora.get(key, (None, None))[1] for key in sides if key]
        known = [each for each in layers if each is not None]
        if len(known) < len(layers):
            continue
        own = models if len(groups) == 1 else models_of(own_tasks, models)
        used = [each for model in own.values() for each in model.components]
        components = [(key, each) for key, each in built if len(groups) == 1 or each in used]
        somewhere = set[Layer]().union(*known) - one_sided(known, checker.catalog)
        planner = LayerPlanner(checker, annotators, somewhere, somewhere.intersection(*known))
        planner.plan(components, own_tasks, own)


def read_toml(path: Path) -> Table:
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


def _section(table: Table, name: str, checker: Checker, optional: bool | None) -> Table:
    value = table.pop(name, {})
    if value == {} and name in _EXAMPLES and not optional:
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
