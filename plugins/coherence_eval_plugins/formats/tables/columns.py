"""Rows, and finding a column by its name or a value by its dotted path."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from coherence_eval import CorpusError

MISSING: Any = object()


class Row(NamedTuple):
    """`place` is such as "line 3". A row with a `problem` may lack cells."""

    place: str
    cells: dict[str, Any]
    problem: str | None = None
    warning: str | None = None


class NoSuchColumnError(CorpusError):
    def __init__(self, file: str, wanted: str, names: Iterable[str], option: str) -> None:
        super().__init__(file, wanted, list(islice(names, 50)), option)

    def __str__(self) -> str:
        file, wanted, names, option = self.args
        found = ", ".join(repr(name[:40]) for name in names)
        return f"{file} has no column {wanted!r}; its columns are {found}; choose one as `{option}`"


def find_column(names: Iterable[str], wanted: str) -> list[str]:
    """Return the name that is `wanted` or, without it, those that differ from it in case alone."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return [name for name in alike if name == wanted] or alike


def value_at(value: Any, path: str) -> Any:
    """Follow a path such as `messages.-1.content`, or return MISSING. A name may hold dots."""
    step, dot, rest = path.partition(".")
    if isinstance(value, list):
        is_there = re.fullmatch(r"-?\d{1,9}", step) and -len(value) <= int(step) < len(value)
        found = [value[int(step)]] if is_there else []
    elif isinstance(value, Mapping):
        names = find_column(value, path)
        dot, names = ("", names) if names else (dot, find_column(value, step))
        if len(names) > 1:
            raise CorpusError(f"{path!r} could be {names[0]!r} or {names[1]!r}; spell it as one is")
        found = [value[name] for name in names]
    else:
        found = []
    if not found:
        return MISSING
    return value_at(found[0], rest) if dot else found[0]


def paths_in(value: Any, path: str = "", depth: int = 4) -> list[str]:
    """Return the paths that lead to values, to show a user. Of a list it takes the last item."""
    if depth and value and isinstance(value, Mapping | list):
        items = value.items() if isinstance(value, Mapping) else [("-1", value[-1])]
        return [each for key, own in items for each in paths_in(own, f"{path}{key}.", depth - 1)]
    return [path[:-1]] if path else []
