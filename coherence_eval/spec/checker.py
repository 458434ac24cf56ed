"""Validating a spec's tables, and gathering every fault instead of stopping at the first."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from coherence_eval.base.errors import Fault, PluginError, suggest
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.layers import LayerType
from coherence_eval.interfaces.component import Component

Table = dict[str, Any]
M = TypeVar("M", bound=BaseModel)
C = TypeVar("C", bound=Component)

_EXPECTED = {
    "bool_type": "true or false",
    "dict_type": "a table",
    "int_type": "a whole number",
    "float_type": "a number",
    "list_type": "a list",
    "tuple_type": "a list",
    "path_type": "a path in quotes",
    "string_type": "text in quotes",
}


@dataclass
class Checker:
    """`folder` holds the spec. A path at one of the `overridden` keys was typed in a shell."""

    catalog: Catalog
    folder: Path
    overridden: set[str] = field(default_factory=set)
    model_keys: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def fault(self, key: str, problem: str) -> None:
        self.faults.append(Fault(key, problem))

    def table(self, value: object, key: str) -> Table:
        if isinstance(value, Mapping):
            return dict(value)
        self.fault(key, f"expected a table, not {_shown(value)}")
        return {}

    def validate(
        self, schema: type[M], table: Table, key: str, other_keys: tuple[str, ...] = ()
    ) -> M | None:
        """Return the validated table, or None. `other_keys` are also valid at this place."""
        try:
            # As JSON, strict mode refuses `level = true` yet takes a list for a tuple.
            return schema.model_validate_json(
                json.dumps(table, default=_as_json),
                strict=True,
                context={
                    "base": lambda name: self._base(join_key(key, name)),
                    "models": self.model_keys,
                    "checker": self,
                    "key": key,
                },
            )
        except ValidationError as error:
            for detail in error.errors():
                problem = _problem(detail, [*schema.model_fields, *other_keys])
                self.fault(join_key(key, *detail["loc"]), problem)
            return None

    def component_class(self, base: type[C], name: object, key: str) -> type[C] | None:
        if not isinstance(name, str):
            self.fault(key, f"expected a name in quotes, not {_shown(name)}")
            return None
        try:
            found: type[C] = self.catalog.find(base.kind, name).value
        except PluginError as error:
            self.fault(key, str(error))
            return None
        return found

    def component(self, base: type[C], value: object, key: str, name: str = "") -> C | None:
        """Build a component from a name, or from a table with `name` and options."""
        options = dict(value) if isinstance(value, Mapping) else {"name": value}
        if "name" not in options and not name:
            known = ", ".join(offer.name for offer in self.catalog.offers(base.kind))
            self.fault(f"{key}.name", f"missing; choose from {known}")
            return None
        named_inside = isinstance(value, Mapping) and "name" in options
        chosen = options.pop("name", name)
        schema = self.component_class(base, chosen, f"{key}.name" if named_inside else key)
        return self.validate(schema, options, key, ("name",)) if schema else None

    def layer(self, name: str, key: str, context: str = "") -> LayerType | None:
        try:
            return self.catalog.layer(name)
        except PluginError as error:
            self.fault(key, f"{context}{error}")
            return None

    def _base(self, key: str) -> Path:
        typed = any(f"{key}.".startswith(f"{overridden}.") for overridden in self.overridden)
        return Path() if typed else self.folder


def join_key(key: str, *parts: str | int) -> str:
    for part in parts:
        key = f"{key}[{part}]" if isinstance(part, int) else f"{key}.{part}".lstrip(".")
    return key


def _as_json(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _shown(value: object) -> str:
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= 60 else text[:57] + "..."


def _problem(detail: ErrorDetails, valid_keys: list[str]) -> str:
    given = detail["input"]
    match detail["type"]:
        case "extra_forbidden":
            return f"unknown key; {suggest(str(detail['loc'][-1]), valid_keys)}"
        case "missing":
            return "missing"
        case "value_error":
            return str(detail["ctx"]["error"])
        case "literal_error" if isinstance(given, str) and "'" in detail["ctx"]["expected"]:
            choices = re.findall("'([^']*)'", detail["ctx"]["expected"])
            return f"{given!r} is not a choice; {suggest(given, choices)}"
        case kind if kind in _EXPECTED:
            return f"expected {_EXPECTED[kind]}, not {_shown(given)}"
    return f"{detail['msg'].removeprefix('Input ').removeprefix('Tuple ')}, not {_shown(given)}"
