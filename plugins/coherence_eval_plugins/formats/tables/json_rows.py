"""The rows of JSON Lines, and of JSON in the shapes that programs give a table."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from coherence_eval_plugins.formats.containers import UnreadableError
from coherence_eval_plugins.formats.tables.columns import MISSING, Row, value_at
from coherence_eval_plugins.formats.tables.delimited import LONGEST_LINE

_COMMENT = ("//", "#")
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|(?://|#).*)*+")


def is_by_line(first_lines: list[str], suffix: str) -> bool:
    """Say whether each line is a row, and not a part of one value."""
    first_lines = [line for line in first_lines if not line.startswith(_COMMENT)]
    opening = "".join(first_lines[:1]).strip()
    is_whole = _line_row("", opening, "").problem is None
    if len(first_lines) == 1:
        return not is_whole and suffix != ".json"
    opens_a_value = opening.endswith(("{", "[")) or opening.startswith("[")
    return is_whole or (suffix != ".json" and not opens_a_value)


def line_rows(lines: Iterable[str], column: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith(_COMMENT):
            yield _line_row(f"line {number}", line, column)


def whole_rows(content: str, column: str) -> Iterator[Row]:
    """Read one value, or several that each take many lines, as jq writes them."""
    values, decoder, at = [], json.JSONDecoder(strict=False), 0
    while (at := _BETWEEN.match(content, at).end()) < len(content):  # type: ignore[union-attr]
        try:
            value, at = decoder.raw_decode(content, at)
        except json.JSONDecodeError as error:
            raise UnreadableError(f"line {error.lineno} is not JSON ({error.msg})") from None
        except (ValueError, RecursionError):
            raise UnreadableError("it is JSON that is too large or too deep") from None
        values.append(value)
    records = _records(values[0], column) if len(values) == 1 else values
    return (_row(f"row {number}", each, column) for number, each in enumerate(records, 1))


def _line_row(place: str, line: str, column: str) -> Row:
    if len(line) > LONGEST_LINE:
        return Row(place, {}, f"the line has more than {LONGEST_LINE:,} characters, the limit")
    try:
        return _row(place, json.loads(line.rstrip().removesuffix(","), strict=False), column)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deep")
        return Row(place, {}, f"the line is not JSON ({cause}); give one object a line")


def _row(place: str, value: object, column: str) -> Row:
    if isinstance(value, list):  # A conversation, whose messages a path such as -1.content names.
        value = {str(i - own): each for own in (0, len(value)) for i, each in enumerate(value)}
    return Row(place, value if isinstance(value, dict) else {column: value})


def _records(value: Any, column: str) -> Any:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    texts, own = value_at(value, column), list(value.values())
    if isinstance(texts, dict) and all(isinstance(each, dict) for each in own):
        return [{name: cells.get(key) for name, cells in value.items()} for key in texts]
    if isinstance(texts, list) and all(isinstance(e, list) and len(e) == len(texts) for e in own):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*own, strict=True)]
    if texts is not MISSING:
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [
            dict(zip(names, e, strict=False)) if isinstance(e, list) else e for e in value["data"]
        ]
    lists = [each for each in own if isinstance(each, list) and _has(each, column)]
    if len(lists) == 1:
        return lists[0]
    if all(isinstance(each, dict) for each in own) and _has(own, column):
        return [{"id": key} | cells for key, cells in value.items()]
    return [value]


def _has(records: list[Any], column: str) -> bool:
    return any(value_at(each, column) is not MISSING for each in records)
