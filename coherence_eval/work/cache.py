"""The user's cache: finished work as compressed JSON, and the checkpoints of trainings."""

import json
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import diskcache
from platformdirs import user_cache_path

from coherence_eval.base.errors import ResultsError
from coherence_eval.base.log import logger

PARTS = ("work", "checkpoints")
_MOST_BYTES = 4 << 30
_FAILURES = (OSError, sqlite3.Error, diskcache.Timeout)


def cache_folder() -> Path:
    return Path(os.environ.get("COH_EVAL_CACHE") or user_cache_path("coh-eval")).absolute()


def _part_folder(part: str) -> Path:
    """$COH_EVAL_CACHE may name a folder that holds the user's own `work` or `checkpoints`."""
    return cache_folder() / f"coh-eval-{part}"


def part_size(part: str) -> int:
    files = (each for each in _part_folder(part).rglob("*") if each.is_file())
    return sum(file.stat().st_size for file in files)


def clear_cache() -> None:
    for folder in map(_part_folder, PARTS):
        try:
            if folder.exists():
                shutil.rmtree(folder)
        except OSError as error:
            raise ResultsError(f"cannot clear {folder}: {error.strerror}") from error


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        """The library would unpickle whatever an entry marks as a pickle."""
        is_bytes = mode in (diskcache.core.MODE_RAW, diskcache.core.MODE_BINARY)
        return super().fetch(mode, filename, value, read) if is_bytes else None


class Cache:
    """Without a folder it keeps nothing. If it fails, the work goes on without it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self._store = folder, None
        with self._or_without():
            if folder:
                self._store = diskcache.Cache(folder, disk=_BytesOnly, size_limit=_MOST_BYTES)

    @property
    def keeps(self) -> bool:
        return self._store is not None

    def get(self, key: str) -> Any:
        """Return None for an entry that is missing or damaged."""
        with self._or_without():
            if self._store is not None and (stored := self._store.get(key)) is not None:
                try:
                    own_key, value = json.loads(zlib.decompress(stored))
                except (TypeError, ValueError, zlib.error):
                    return None
                return value if own_key == key else None
        return None

    def set(self, key: str, value: Any) -> None:
        with self._or_without():
            if self._store is not None:
                self._store.set(key, zlib.compress(json.dumps([key, value]).encode(), 1))

    def close(self) -> None:
        if self._store is not None:
            self._store.close()

    @contextmanager
    def _or_without(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            self.close()
            self._store = None
            advice = "`coh-eval cache --clear` empties it, and $COH_EVAL_CACHE moves it"
            # Its subclasses mean a lock or a full disk, and it alone means a damaged file.
            if type(error) is sqlite3.DatabaseError and self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)
                advice = "the next run starts a new one"
            logger.warning(
                "the cache in %s cannot be used (%s), so this run keeps nothing more; %s",
                *(self._folder, error, advice),
            )


@contextmanager
def open_cache(*, lasting: bool) -> Iterator[tuple[Cache, Path]]:
    """Yield the cache and the folder of checkpoints. If not `lasting`, only this run has them."""
    work, checkpoints = map(_part_folder, PARTS)
    cache = Cache(work if lasting else None)
    try:
        with TemporaryDirectory(prefix="coh-eval-") as scratch:
            yield cache, checkpoints if lasting else Path(scratch)
    finally:
        cache.close()
