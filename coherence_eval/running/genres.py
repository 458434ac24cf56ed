"""Genres from users' tables of document ids."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.running.text_readers import open_reader

_NUMBERED = re.compile(r"([a-z]*)_?0*(\d+)")
_ID_HEADINGS = ("id", "document", "doc", "docid", "documentid", "file", "filename", "name")


def assign_genres(
    documents: Sequence[Document], paths: Sequence[Path], log: Log, catalog: Catalog | None = None
) -> list[Document]:
    """Give documents the tables' genres, and leave out those on which the tables disagree."""
    key_of = _id_keys(each.source for each in documents)
    tables = [_read_table(path, key_of, catalog or Catalog.installed(), log) for path in paths]
    keys = [(key_of(document.id), key_of(document.source)) for document in documents]
    known = {key for both in keys for key in both}
    for path, table in zip(paths, tables, strict=True):
        if not known & table.keys():
            raise CorpusError(
                f"{path} names no document of the corpus, such as {documents[0].id}; it needs a "
                "column of ids and then one of genres, or a header with `id` and `genre`"
            )
        for key in (key for key in table if key not in known):
            log.skip(
                "genre row", "no document has its id", f"{path.name}:{table[key][1].split()[-1]}"
            )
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


def _id_keys(ids: Iterable[str]) -> Callable[[str], str]:
    """Return what makes one key of `doc_0123`, `DOC0123`, `0123` and a spreadsheet's `123`.

    Letters before the number count only if they are not the same in all of the corpus's ids.
    """
    numbered = (_NUMBERED.fullmatch(name.casefold()) for name in ids)
    prefixes = {found[1] for found in numbered if found}

    def key(name: str) -> str:
        found = _NUMBERED.fullmatch(name.casefold())
        if not found:
            return name.casefold()
        is_idle = prefixes <= {found[1], ""}
        return found[2] if is_idle else f"{found[1]}{found[2]}"

    return key


def _read_table(
    path: Path, key_of: Callable[[str], str], catalog: Catalog, log: Log
) -> dict[str, tuple[str, str]]:
    """Return the genre of each id, and where it stands."""
    table: dict[str, tuple[str, str]] = {}
    for place, cells in open_reader(catalog, str(path), table=True, text_field="genre").rows(log):
        row = {
            re.sub(r"[\W_]", "", heading).lower(): ""
            if cell is None
            else " ".join(str(cell).split())
            for heading, cell in cells.items()
            if heading.strip()
        }
        if next(iter(row.values()), "").startswith("#"):
            continue
        genre_at = "genre" if "genre" in row else "2"
        headings = (each for each in (*_ID_HEADINGS, *row) if each in row and each != genre_at)
        name, genre = row.get(next(headings, "")), row.get(genre_at)
        if not (name and genre):
            found = list(row.values())
            raise CorpusError(f"{path}, {place}: expected an id and a genre, found {found}")
        earlier, earlier_place = table.setdefault(key_of(name), (genre, place))
        if _genre_key(earlier) != _genre_key(genre):
            raise CorpusError(
                f"{path}, {place}: {name} is {genre} here, but {earlier} on {earlier_place}"
            )
    return table
