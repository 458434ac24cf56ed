"""Finding a column among the other cells of a text's row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from coherence_eval import CorpusError, Document, Model, suggest


def as_seen_by(model: Model, document: Document) -> Document:
    """Hide the cells that could give the answer away: all but those that the model asks for."""
    wanted = model.reads_fields
    return replace(document, fields={k: v for k, v in document.fields.items() if k in wanted})


def has_column(documents: Sequence[Document], column: str) -> bool:
    return any(list(cells_of(each.fields, column)) for each in documents)


def cells_of(value: Any, column: str | None) -> Iterator[Any]:
    """Yield what the column holds. A dot leads into an object, and a list gives each item."""
    if isinstance(value, list):
        yield from (cell for item in value for cell in cells_of(item, column))
    elif column is None:
        yield value
    elif isinstance(value, Mapping):
        head, dot, rest = column.partition(".")
        if (name := _spelling(value, column)) is not None:
            yield from cells_of(value[name], None)
        elif dot and (name := _spelling(value, head)) is not None:
            yield from cells_of(value[name], rest)


def _spelling(cells: Mapping[str, Any], column: str) -> str | None:
    if column in cells:
        return column
    alike = [name for name in cells if name.strip().casefold() == column.strip().casefold()]
    if len(alike) > 1:
        raise CorpusError(f"{column!r} could be the column {alike[0]!r} or {alike[1]!r}; give one")
    return alike[0] if alike else None


def label(document: Document, column: str) -> str | None:
    cells = (str(each).strip() for each in cells_of(document.fields, column) if each is not None)
    return ", ".join(dict.fromkeys(filter(None, cells))) or None


def no_such_column(documents: Sequence[Document], option: str, column: str) -> CorpusError:
    names = {name for each in documents for name in _columns(each.fields)}
    hint = (
        suggest(column, names) if names else 'ratings come from a table, as reader = "table" reads'
    )
    return CorpusError(f"`{option}` names the column {column!r}, which the corpus lacks; {hint}")


def _columns(cells: Mapping[str, Any]) -> Iterator[str]:
    for name, value in cells.items():
        inner = value[0] if isinstance(value, list) and value else value
        yield from (f"{name}.{key}" for key in inner) if isinstance(inner, Mapping) else [name]
