"""Finding each text's rating, group and system among the cells of its row."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from typing import Any
from unicodedata import normalize

from coherence_eval import CorpusError, Document, Log, suggest

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[+-]?\d+,\d+", re.I)
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Rated:
    """A text without a group is one of its own, together with the versions of its source."""

    document: Document
    rating: float
    group: str
    system: str | None


def rated_texts(
    documents: Sequence[Document], field: str, group: str | None, system: str | None, log: Log
) -> list[Rated]:
    for option, column in (("field", field), ("group", group), ("system", system)):
        if column and not has_column(documents, column):
            raise _no_such_column(documents, option, column)
    _check_commas(documents, field)
    rated = []
    for document in documents:
        if document.id.startswith(f"{document.source}#"):
            raise CorpusError("a rating is of a whole text; remove corpus.window")
        given = list(_cells(document.fields, field))
        numbers = [number for each in given if (number := _number(each)) is not None]
        own_group = _label(document, group) if group else document.source
        if not numbers:
            log.skip("document", f"its {field} is missing or not a number", document.id)
        elif own_group is None:
            log.skip("document", f"its {group} is missing", document.id)
        else:
            for _ in range(len(given) - len(numbers)):
                log.skip("rating", "one of several is missing or not a number", document.id)
            own_system = _label(document, system) if system else None
            if system and own_system is None:
                log.skip("system label", f"its {system} is missing", document.id)
            rated.append(Rated(document, fmean(numbers), own_group, own_system))
    _warn_of_spellings(system, {each.system for each in rated if each.system}, log)
    _warn_of_spellings(group, {each.group for each in rated if group}, log)
    if len({each.rating for each in rated}) < 2:
        found = "the same rating for every text" if rated else "no rating that is a number"
        raise CorpusError(f"the column {field!r} has {found}; choose another as `field`")
    return rated


def _warn_of_spellings(column: str | None, labels: Set[str], log: Log) -> None:
    """Ids may differ in case on purpose, so such labels stay apart."""
    first: dict[str, str] = {}
    for label in sorted(labels):
        other = first.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        if other != label:
            log.warn(f"the column {column} has both {other!r} and {label!r}, which count as two")
            return


def has_column(documents: Sequence[Document], column: str) -> bool:
    return any(list(_cells(each.fields, column)) for each in documents)


def _cells(value: Any, column: str | None) -> Iterator[Any]:
    """Yield what the column holds. A dot leads into an object, and a list gives each item."""
    if isinstance(value, list):
        yield from (cell for item in value for cell in _cells(item, column))
    elif column is None:
        yield value
    elif isinstance(value, Mapping):
        head, dot, rest = column.partition(".")
        if (name := _spelling(value, column)) is not None:
            yield from _cells(value[name], None)
        elif dot and (name := _spelling(value, head)) is not None:
            yield from _cells(value[name], rest)


def _spelling(cells: Mapping[str, Any], column: str) -> str | None:
    if column in cells:
        return column
    alike = [name for name in cells if name.strip().casefold() == column.strip().casefold()]
    if len(alike) > 1:
        raise CorpusError(f"{column!r} could be the column {alike[0]!r} or {alike[1]!r}; give one")
    return alike[0] if alike else None


def _check_commas(documents: Sequence[Document], field: str) -> None:
    """4,667 is a decimal, unless the rest of its column makes thousands likely."""
    cells = (_plain(cell) for each in documents for cell in _cells(each.fields, field))
    numbers = list(filter(_NUMBER.fullmatch, cells))
    unclear = next(filter(_MAY_BE_THOUSANDS.fullmatch, numbers), None)
    clear = [each for each in numbers if not _MAY_BE_THOUSANDS.fullmatch(each)]
    if not unclear or any("," in each for each in clear):
        return
    if other := next((each for each in clear if "." in each or abs(float(each)) >= 100), None):
        raise CorpusError(
            f"the column {field!r} has {unclear} beside {other}, so its comma may part "
            "decimals or thousands; write the ratings without commas"
        )


def _plain(value: object) -> str:
    return normalize("NFKC", str(value)).strip().replace("\N{MINUS SIGN}", "-")


def _number(value: object) -> float | None:
    text = _plain(value)
    number = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return number if math.isfinite(number) else None


def _label(document: Document, column: str) -> str | None:
    cells = (str(each).strip() for each in _cells(document.fields, column) if each is not None)
    return ", ".join(dict.fromkeys(filter(None, cells))) or None


def _no_such_column(documents: Sequence[Document], option: str, column: str) -> CorpusError:
    names = {name for each in documents for name in _columns(each.fields)}
    hint = (
        suggest(column, names) if names else 'ratings come from a table, as reader = "table" reads'
    )
    return CorpusError(f"`{option}` names the column {column!r}, which the corpus lacks; {hint}")


def _columns(cells: Mapping[str, Any]) -> Iterator[str]:
    for name, value in cells.items():
        inner = value[0] if isinstance(value, list) and value else value
        yield from (f"{name}.{key}" for key in inner) if isinstance(inner, Mapping) else [name]
