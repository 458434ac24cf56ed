"""`sweep`: one model table that expands into a model for each combination of values."""

import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from math import prod
from typing import Any, NamedTuple

from coherence_eval.spec.checker import Checker, Table
from coherence_eval.spec.overrides import open_component, set_key, split_key

MOST_MODELS = 256


class Variant(NamedTuple):
    """A model's table, the entry of `[models]` that it came from, and its swept options."""

    entry: str
    table: Any
    choices: Mapping[str, Any]


def expand_sweeps(tables: Table, checker: Checker) -> dict[str, Variant]:
    """Return every model by its name, such as `ablation[level=2,scope=inter]`."""
    variants: dict[str, Variant] = {}
    for entry, table in tables.items():
        swept = isinstance(table, Mapping) and "sweep" in table
        for each in _expand(entry, dict(table), checker) if swept else [Variant(entry, table, {})]:
            choices = ",".join(f"{key}={label_of(value)}" for key, value in each.choices.items())
            name = f"{entry}[{choices}]" if choices else entry
            if name in variants:
                checker.fault(f"models.{entry}", f"two models would be called {name!r}")
            variants[name] = each
    return variants


def _expand(entry: str, table: Table, checker: Checker) -> Iterator[Variant]:
    """A list of grids gives the models of each in turn."""
    key, sweep = f"models.{entry}.sweep", table.pop("sweep")
    listed = sweep if isinstance(sweep, list) else [sweep]
    grids = [dict(_axes(checker.table(each, key), (), key, checker)) for each in listed]
    size = sum(prod(map(len, axes.values())) for axes in grids)
    if size > MOST_MODELS:
        checker.fault(key, f"it makes {size:,} models, and the limit is {MOST_MODELS}")
        return
    if not (grids and all(grids)):
        checker.fault(key, 'give keys with lists of values, as in { "roles.level" = [1, 2] }')
        return
    ends = [path[-1] for path in set().union(*grids)]
    for axes in grids:
        labels = [path[-1] if ends.count(path[-1]) == 1 else ".".join(path) for path in axes]
        for values in product(*axes.values()):
            own = deepcopy(table)
            # Whole components and presets go first, so that options can then be set inside them.
            for path, value in sorted(zip(axes, values, strict=True), key=lambda e: len(e[0])):
                open_component(own, list(path), checker)
                set_key(own, list(path), value, key, checker)
            yield Variant(entry, own, dict(zip(labels, values, strict=True)))


def _axes(
    table: Table, above: tuple[str, ...], key: str, checker: Checker
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for name, values in table.items():
        path = (*above, *(split_key(name) or [name]))
        if isinstance(values, Mapping):
            yield from _axes(dict(values), path, key, checker)
        elif isinstance(values, list | tuple) and values:
            yield path, list(values)
        else:
            checker.fault(f"{key}.{'.'.join(path)}", "expected a list of one or more values")


def label_of(value: object) -> str:
    if isinstance(value, Mapping):
        return "(" + ",".join(f"{key}={label_of(each)}" for key, each in value.items()) + ")"
    if isinstance(value, list | tuple):
        return "+".join(map(label_of, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value, default=str)
