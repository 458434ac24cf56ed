"""Turning what the user names into two systems: by scoring texts, or from saved scores."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, ValidationError

from coherence_eval.base.errors import CorpusError, suggest
from coherence_eval.base.log import Log
from coherence_eval.comparing.texts import System, Text
from coherence_eval.data.text_score import TextScore
from coherence_eval.interfaces.texts import Reading
from coherence_eval.running.text_readers import open_reader
from coherence_eval.scoring.files import Files

_LONGEST_EXCERPT = 2500
_SAVED_COLUMNS = {"id", "score", "sentences", "model"}


def system_of(name: str, rows: Iterable[TextScore], *, numbered: bool, excerpts: bool) -> System:
    """The texts' `excerpts` are worth their memory only where a page will show them."""
    texts = [slimmed(row, excerpt=excerpts) for row in rows]
    return _numbered(name, texts) if numbered else System(name, texts)


def _numbered(name: str, texts: Iterable[Text]) -> System:
    """A row's number must never be matched with an id that happens to be the same number."""
    return System(name, [replace(each, id=f"row {each.id}") for each in texts], numbered=True)


def slimmed(row: TextScore, *, excerpt: bool = False) -> Text:
    sentences = row._document.sentences if row._document else ()
    raw = (row._document.raw or "") if row._document and excerpt else ""
    start = "\n".join(raw[:_LONGEST_EXCERPT].splitlines()).expandtabs(4)
    return Text(
        id=_plain_id(row.id),
        **row.model_dump(include={"model", "score", "sentences", "aspects", "reason"}),
        words=sum(len(each.words) for each in sentences),
        warnings=row.warnings,
        excerpt=start + " …" * (len(raw) > _LONGEST_EXCERPT),
    )


def with_ids(files: Files) -> Files:
    """Where the user named no column of ids, take one that is called `id`."""
    if not files.are_numbered or _is_a_stream(files):
        return files
    cells = next(files.readings(Log(quiet=True))).document.fields
    return replace(files, id_field=next((each for each in cells if _tidy(each) == "id"), None))


def _tidy(column: str) -> str:
    return column.strip().lower()


def _plain_id(name: str) -> str:
    """pandas writes 7 as 7.0 in a column with a gap, and our CSV guards =, +, - and @ with a '."""
    return re.sub(r"^'(?=[-=+@])|^(\d+)\.0$", r"\1", name.strip())


def _is_a_stream(files: Files) -> bool:
    """Say whether it can be read only once."""
    return not any(Path(each).is_file() or Path(each).is_dir() for each in files.paths)


def _label(cell: object) -> str:
    return str(cell).strip() if isinstance(cell, str | int | float) else ""


def opened(files: Files, log: Log) -> Iterator[Reading]:
    """Read the first text now, so that a slip on one side does not wait for the other's scores."""
    readings = files.readings(log)
    return chain([next(readings)], readings)


def split_by_system(
    files: Files, column: str, chosen: Sequence[str], log: Log
) -> dict[str, Iterator[Reading]]:
    """Return the rows of two systems of one table. Without a choice, the first to occur is A."""
    held = list(files.readings(log, [column])) if _is_a_stream(files) else None

    def rows(own_log: Log) -> Iterable[Reading]:
        return files.readings(own_log, [column]) if held is None else held

    known: dict[str, None] = {}
    for each in rows(log):
        if name := _label(each.kept[column]):
            known[name] = None
        else:
            log.skip("row", each.problem or f"its {column} is empty", each.place)
    for name in chosen:
        if name not in known:
            raise CorpusError(f"no row has the {column} {name!r}; {suggest(name, known)}")
    if len(set(chosen or known)) != 2:
        raise CorpusError(
            f"two systems are needed, and the column {column!r} has {len(known):,} "
            f"({', '.join(list(known)[:30])}); name two with --systems A B"
        )

    def of_system(name: str) -> Iterator[Reading]:
        return (each for each in rows(Log(quiet=True)) if _label(each.kept[column]) == name)

    return {name: of_system(name) for name in chosen or known}


class _SavedRow(BaseModel, coerce_numbers_to_str=True):
    id: Annotated[str, AfterValidator(_plain_id)]
    model: str
    score: FiniteFloat | None = None
    sentences: int = Field(ge=0)
    reason: str | None = None
    aspects: dict[str, FiniteFloat] = Field(default_factory=dict)


def saved_scores(files: Files) -> System | None:
    """Return the scores in a table that `score` wrote, or None for anything else."""
    (path,) = files.paths
    if not Path(path).is_file() or files.is_one_text:
        return None
    reader = open_reader(files.catalog, path, table=True, text_field="id", encoding=files.encoding)
    rows = reader.rows(Log(quiet=True))
    try:
        first = next(rows)
    except (CorpusError, StopIteration):
        return None  # Reading it as texts says what is wrong.
    columns = set(map(_tidy, first[1]))
    if not columns >= _SAVED_COLUMNS or _tidy(files.text_field or "text") in columns:
        return None
    texts = [_saved_text(f"{path}, {place}", cells) for place, cells in chain([first], rows)]
    if files.id_field or any(each.id != str(row) for row, each in enumerate(texts, 1)):
        return System(path, texts)
    return _numbered(path, texts)


def _saved_text(place: str, cells: Mapping[str, Any]) -> Text:
    filled = {_tidy(name): cell for name, cell in cells.items() if cell not in ("", None)}
    columns = {k.removeprefix("aspects."): v for k, v in filled.items() if k.startswith("aspects.")}
    try:
        return Text(**dict(_SavedRow.model_validate({"aspects": columns} | filled)))
    except ValidationError as error:
        fault = error.errors()[0]
        raise CorpusError(f"{place}: its {fault['loc'][0]} is faulty ({fault['msg']})") from None
