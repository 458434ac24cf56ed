"""`--set KEY=VALUE`: changing one key of a spec."""

import tomllib
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from coherence_eval.base.errors import Fault, SpecError
from coherence_eval.spec.checker import Checker, Table
from coherence_eval.spec.models import COMPONENT_KEYS, apply_preset


def parse_assignment(text: str) -> tuple[str, Any]:
    """Split `KEY=VALUE`. A value is TOML or else plain text, and an empty one is None."""
    key, equals, value = text.partition("=")
    if not equals:
        raise SpecError([Fault(text, "expected KEY=VALUE, as in seed=1")], "--set")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value.strip() or None


def apply_overrides(spec: Table, overrides: Mapping[str, Any], checker: Checker) -> None:
    """Set each dotted key in place. None removes a key."""
    for key, value in overrides.items():
        path = split_key(key)
        if not path:
            checker.fault(key, "not a dotted key, such as tasks.shuffle.folds")
            continue
        checker.overridden.add(".".join(path))
        table = spec
        if len(path) > 3 and path[0] == "models":
            table = _descend(spec, path[:2], key, checker)
            path = path[2:]
            open_component(table, path, checker)
        set_key(table, path, value, key, checker)


def split_key(key: str) -> list[str]:
    """Return the parts of a dotted TOML key, or none if it is not one."""
    try:
        nested: Any = tomllib.loads(f"{key} = 0")
    except tomllib.TOMLDecodeError:
        return []
    path = []
    while isinstance(nested, dict) and len(nested) == 1:
        ((part, nested),) = nested.items()
        path.append(part)
    return path


def open_component(model: Table, path: list[str], checker: Checker) -> None:
    """Spell out the component that `path` leads into, so that its other options stay."""
    key = path[0]
    if key not in COMPONENT_KEYS or len(path) < 2:
        return
    if key not in model and path[1] != "name":
        # A bad preset is reported later, with the model.
        inherited = apply_preset(model, "", Checker(checker.catalog, checker.folder)) or {}
        if key in inherited:
            model[key] = deepcopy(inherited[key])
    if isinstance(model.get(key), str):
        model[key] = {"name": model[key]}


def set_key(table: Table, path: list[str], value: Any, key: str, checker: Checker) -> None:
    parent = _descend(table, path[:-1], key, checker)
    if value is not None:
        parent[path[-1]] = deepcopy(value)
    elif path[-1] in parent:
        del parent[path[-1]]
    else:
        checker.fault(key, "an empty value removes a key, but the spec does not have this one")


def _descend(table: Table, path: list[str], key: str, checker: Checker) -> Table:
    for part in path:
        table = table.setdefault(part, {})
        if not isinstance(table, dict):
            checker.fault(key, f"cannot be set, because {part!r} is not a table")
            return {}
    return table
