"""Genres from users' tables of document ids."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document

_ID_HEADINGS = ("id", "document", "doc", "docid", "documentid", "file", "filename", "name")


def assign_genres(documents: Sequence[Document], paths: Sequence[Path], log: Log) -> list[Document]:
    """Give documents the tables' genres, and leave out those on which the tables disagree."""
    tables = [_read_table(path) for path in paths]
    keys = [(_id_key(document.id), _id_key(document.source)) for document in documents]
    known = {key for both in keys for key in both}
    for path, table in zip(paths, tables, strict=True):
        if not known & table.keys():
            raise CorpusError(
                f"{path} names no document of the corpus, such as {documents[0].id}; it needs a "
                "column of ids and then one of genres, or a header with `id` and `genre`"
            )
        for key in (key for key in table if key not in known):
            log.skip("genre row", "no document has its id", f"{path.name}:{table[key][1]}")
    spellings: dict[str, str] = {}
    kept = []
    for document, (own, source) in zip(documents, keys, strict=True):
        rows = (table.get(own) or table.get(source) for table in tables)
        genres = {
            spellings.setdefault(_genre_key(row[0]), row[0].rstrip(".")) for row in rows if row
        }
        if len(genres) > 1:
            log.skip("document", "the genre tables disagree", document.id)
        else:
            kept.append(replace(document, genre=genres.pop() if genres else None))
    if unlisted := [document.id for document in kept if document.genre is None]:
        log.warn(f"the genre tables omit {len(unlisted):,} of the documents, such as {unlisted[0]}")
    return kept


def _genre_key(genre: str) -> str:
    return normalize("NFKC", genre).casefold().rstrip(".")


def _id_key(name: str) -> str:
    """Return what `wsj_0123`, `WSJ0123`, `0123` and a spreadsheet's `123` have in common."""
    number = re.fullmatch(r"(?:wsj_?)?0*(\d+)", name.casefold())
    return number[1] if number else name.casefold()


def _read_table(path: Path) -> dict[str, tuple[str, int]]:
    """Return the genre and the line of each id."""
    rows = list(_rows(path))
    id_at, genre_at = 0, 1
    for index, (_, row) in enumerate(rows):
        headings = [re.sub(r"[\W_]", "", cell).lower() for cell in row]
        if "genre" in headings and sum(map(bool, headings)) > 1:
            genre_at = headings.index("genre")
            named = [headings.index(name) for name in _ID_HEADINGS if name in headings]
            others = [i for i, heading in enumerate(headings) if heading and i != genre_at]
            id_at, rows = (named or others)[0], rows[index + 1 :]
            break
    table: dict[str, tuple[str, int]] = {}
    for line, row in rows:
        name, genre = (row[at] if at < len(row) else "" for at in (id_at, genre_at))
        if not (name and genre):
            raise CorpusError(f"{path}, line {line}: expected an id and a genre, found {row}")
        earlier, earlier_line = table.setdefault(_id_key(name), (genre, line))
        if _genre_key(earlier) != _genre_key(genre):
            raise CorpusError(
                f"{path}, line {line}: {name} is {genre} here, but {earlier} on line {earlier_line}"
            )
    return table


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise CorpusError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CorpusError(f"{path} is not UTF-8; save it as CSV in UTF-8") from error
    filled = [line for line in lines if line.strip()]
    delimiter = max("\t;,", key=lambda each: sum(each in line for line in filled))
    spaced = 2 * sum(delimiter in line for line in filled) <= len(filled)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            cells = lines[reader.line_num - 1].split(maxsplit=1) if spaced else cells
            row = [" ".join(cell.split()) for cell in cells]
            if any(row) and not row[0].startswith("#"):
                yield reader.line_num, row
    except csv.Error as error:
        raise CorpusError(f"{path}, line {reader.line_num}: {error}") from error
