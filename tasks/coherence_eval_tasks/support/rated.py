"""Finding each text's rating, group and system among the cells of its row."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from unicodedata import normalize

from coherence_eval import CorpusError, Document, Log
from coherence_eval_tasks.support.columns import cells_of, has_column, label, no_such_column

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
            raise no_such_column(documents, option, column)
    _check_commas(documents, field)
    rated = []
    for document in documents:
        if document.id.startswith(f"{document.source}#"):
            raise CorpusError("a rating is of a whole text; remove corpus.window")
        given = list(cells_of(document.fields, field))
        numbers = [number for each in given if (number := _number(each)) is not None]
        own_group = label(document, group) if group else document.source
        if not numbers:
            log.skip("document", f"its {field} is missing or not a number", document.id)
        elif own_group is None:
            log.skip("document", f"its {group} is missing", document.id)
        else:
            for _ in range(len(given) - len(numbers)):
                log.skip("rating", "one of several is missing or not a number", document.id)
            own_system = label(document, system) if system else None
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
    for name in sorted(labels):
        other = first.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            log.warn(f"the column {column} has both {other!r} and {name!r}, which count as two")
            return


def _check_commas(documents: Sequence[Document], field: str) -> None:
    """4,667 is a decimal, unless the rest of its column makes thousands likely."""
    cells = (_plain(cell) for each in documents for cell in cells_of(each.fields, field))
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
