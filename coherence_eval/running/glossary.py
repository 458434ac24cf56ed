"""Putting a run's models, tasks and terms into words, from what their plugins say of them."""

import inspect
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from coherence_eval.base.errors import CohEvalError
from coherence_eval.catalog.catalog import PRESET, Catalog
from coherence_eval.data.results import Results
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.task import Task, summarise
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.models import COMPONENT_KEYS, ModelBuilder

_OWN_TERMS = {
    "nil": "the entity has no role in that sentence, most often because it is not in it",
    "s.d.": "standard deviation",
    "protocol": "how annotation that depends on the order was got for each shuffle: retained from "
    "the original, or reparsed afresh. It is none for a model that reads no such annotation.",
    "control": "no model of coherence, but a measure of how far annotation gives the order away",
}


def with_glossary(results: Results, catalog: Catalog) -> Results:
    """Fill in `models`, `terms` and `tasks` where the results lack them.

    It reads the stored spec, so that it also serves results of earlier releases. A task's summary
    is the term `tasks.KEY`, and a component's is `KIND.NAME`.
    """
    glossary = _Glossary(catalog)
    models = {key: glossary.define(table) for key, table in results.spec["models"].items()}
    tasks = {}
    for key, table in results.spec["tasks"].items():
        if task := glossary.look_up(Task.kind, table.get("name", key), f"tasks.{key}"):
            tasks[key] = summarise(task.model_construct())  # type: ignore[arg-type]
    return results.model_copy(
        update={
            "models": models | results.models,
            "terms": glossary.terms | results.terms,
            "tasks": tasks | results.tasks,
        }
    )


class _Glossary:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.terms = dict(_OWN_TERMS)
        self._presets = {
            self._spelled_out({"preset": offer.name}): offer
            for offer in reversed(catalog.offers(PRESET))
        }

    def define(self, table: Mapping[str, Any]) -> str:
        """Say what the model is in a sentence, and then which components it is made of."""
        parts = "; ".join(self._parts(table))
        spelled = self._spelled_out(table)
        if spelled and (preset := self._presets.get(spelled)):
            summary = f"The preset `{preset.name}`. {preset.value.get('description', '')}"
        elif isinstance(scorer := table.get("scorer"), Mapping):
            summary = self.terms.get(f"scorer.{scorer.get('name')}", "")
        elif "combine" in table:
            summary = "Several models' features under one ranker."
        else:
            summary = "A grid of sentences by entities, whose features a trained ranker weighs."
        return f"{summary}\nMade of: {parts}.".strip()

    def look_up(self, kind: str, name: str, term: str) -> type[Component] | None:
        """Find a component, and take in its summary and terms. Its plugin may be gone."""
        try:
            component: type[Component] = self._catalog.find(kind, name).value
        except CohEvalError:
            return None
        self.terms[term] = " ".join(
            inspect.cleandoc(component.__doc__ or "").split("\n\n")[0].split()
        )
        if isinstance(component.defined_terms, Mapping):
            self.terms |= component.defined_terms
        return component

    def _parts(self, table: Mapping[str, Any]) -> Iterator[str]:
        if "combine" in table:
            yield " and ".join(f"({'; '.join(self._parts(each))})" for each in table["combine"])
        for kind in (kind for kind in COMPONENT_KEYS if kind in table):
            own = table[kind] if isinstance(table[kind], list) else [table[kind]]
            yield f"{kind} " + " and ".join(self._component(kind, each) for each in own)
        for key in table.keys() - {"combine", *COMPONENT_KEYS}:
            yield f"{key} {table[key]}"

    def _component(self, kind: str, table: Mapping[str, Any]) -> str:
        name = table["name"]
        component = self.look_up(kind, name, f"{kind}.{name}")
        usual = {
            option: to_jsonable_python(field.get_default(call_default_factory=True), fallback=str)
            for option, field in (component.model_fields if component else {}).items()
            if not field.is_required()
        }
        options = [
            f"{option} = {json.dumps(value, ensure_ascii=False)}"
            for option, value in table.items()
            if option != "name" and value != usual.get(option)
        ]
        return f"`{name}`" + f" with {', '.join(options)}" * bool(options)

    def _spelled_out(self, table: Mapping[str, Any]) -> str | None:
        """Return a text that is the same for two tables if they build the same model."""
        model = ModelBuilder({}, Checker(self._catalog, Path())).build(table, "")
        return repr(model.table()) if model else None
