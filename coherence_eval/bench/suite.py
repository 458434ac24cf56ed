"""A suite: a spec whose tasks are the columns of a table, and whose corpora may not be at hand."""

import hashlib
import json
import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from coherence_eval.base.errors import SpecError
from coherence_eval.base.records import Record
from coherence_eval.catalog.catalog import CORPUS, SUITE, Catalog
from coherence_eval.interfaces.task import Task
from coherence_eval.spec.checker import Checker, Table
from coherence_eval.spec.load import read_toml
from coherence_eval.spec.overrides import apply_overrides
from coherence_eval.work.keys import key_of

Overrides = dict[str, Any]


class Copy(Record):
    """A set as it may lie in the data folder, with the keys of the spec that it changes."""

    path: str
    changes: Overrides = Field(default_factory=dict)


class About(Record):
    """The table `[suite]`. `small` changes keys of the spec, as `--set` does.

    `training` is the spec, beside this one, from which models that must learn are trained.
    """

    title: str = ""
    version: int = Field(default=1, ge=1)
    training: str | None = None
    small: Overrides = Field(default_factory=dict)
    not_in_small: list[str] = Field(default_factory=list)
    copies: dict[str, Copy] = Field(default_factory=dict)


@dataclass(frozen=True)
class Suite:
    """`table` is the file's spec as `overrides` leave it. A set is one of its tasks."""

    path: Path
    about: About
    small: bool
    data: Path | None
    overrides: Overrides
    table: Table
    catalog: Catalog

    @classmethod
    def find(cls, name: str, catalog: Catalog) -> Path:
        """Return the file of an installed suite, or a spec's own."""
        if name.lower().endswith(".toml"):
            return Path(name)
        path: Path = catalog.find(SUITE, name).value
        return path

    @classmethod
    def open(
        cls, path: Path, catalog: Catalog, data: Path | None, small: bool, own: Mapping[str, Any]
    ) -> Self:
        """`own` holds the user's changes, which come last."""
        table, checker = read_toml(path), Checker(catalog, path.parent)
        about = checker.validate(About, checker.table(table.get("suite", {}), "suite"), "suite")
        if about is None:
            raise SpecError(checker.faults, str(path))
        overrides: Overrides = {}
        for key, copy in about.copies.items():
            place = f"corpora.{key}" if key in table.get("corpora", {}) else key
            if data and (data / copy.path).exists() and f"{place}.path" not in own:
                overrides |= copy.changes | {f"{place}.path": str((data / copy.path).absolute())}
        if small and not about.small:
            checker.fault("suite.small", "missing, so this suite has no small form")
        if small:
            overrides |= about.small | {f"tasks.{key}": None for key in about.not_in_small}
        overrides = {key: each for key, each in overrides.items() if key not in own} | dict(own)
        apply_overrides(table, deepcopy(overrides), checker)
        for section in ("corpora", "tasks"):
            for key, each in checker.table(table.get(section, {}), section).items():
                checker.table(each, f"{section}.{key}")
        if not table.get("tasks"):
            checker.fault("tasks", "missing; a suite's tasks are the columns of its table")
        if checker.faults:
            raise SpecError(checker.faults, str(path))
        return cls(path, about, small, data, overrides, table, catalog)

    @property
    def name(self) -> str:
        return self.path.stem + "-small" * self.small

    @property
    def sets(self) -> list[str]:
        return list(self.table["tasks"])

    def training(self) -> "Suite | None":
        """Return the spec by which models that must learn are trained, if there is one."""
        if self.about.training is None:
            return None
        return self.open(self.path.parent / self.about.training, self.catalog, self.data, False, {})

    def corpora_of(self, key: str) -> tuple[str, ...]:
        """Return the keys of the corpora that a set reads, its own first. "" is `[corpus]`."""
        task = self.table["tasks"][key]
        return task.get("corpus") or "", *filter(None, [task.get("train_corpus")])

    def how_to_get(self, key: str) -> str | None:
        """Say what to do if a set is not at hand, and return None if it is."""
        for corpus in self.corpora_of(key):
            location = self._location(corpus)
            if location is None or location.exists():
                continue
            table, copy = self._corpus(corpus), self.about.copies.get(corpus or "corpus")
            ways = [] if "path" in table else [f"run `coh-eval fetch {table['name']}`"]
            if copy:
                ways.append(f"give --data a folder that holds {copy.path}")
            return ", or ".join(ways) or f"there is no {location}"
        return None

    def mark(self, key: str) -> str:
        """Return what changes with a set's files or options, wherever those files lie."""
        corpora = [
            (
                {option: each for option, each in self._corpus(corpus).items() if option != "path"},
                _contents(self._location(corpus)),
            )
            for corpus in self.corpora_of(key)
        ]
        rest = [self.table.get(name) for name in ("seed", "seeds", "annotators")]
        task = self.table["tasks"][key]
        version = getattr(self.catalog.find(Task.kind, task.get("name", key)).value, "version", 1)
        return key_of(self.about.version, task, version, corpora, rest)[:16]

    def only(
        self, sets: list[str], models: Mapping[str, Table], annotators: Mapping[str, Table]
    ) -> Overrides:
        """Return the overrides that make the file a spec of just these sets and models."""
        used = {corpus for key in sets for corpus in self.corpora_of(key)}
        unused = [f"tasks.{_quoted(key)}" for key in self.sets if key not in sets]
        unused += [f"corpora.{_quoted(k)}" for k in self.table.get("corpora", {}) if k not in used]
        unused += ["corpus"] * ("corpus" in self.table and "" not in used)
        unused += [
            f"tasks.{_quoted(key)}.models" for key in sets if "models" in self.table["tasks"][key]
        ]
        added = {f"annotators.{_quoted(key)}": each for key, each in annotators.items()}
        last: Overrides = {**dict.fromkeys(unused), **added, "models": dict(models)}
        return {key: each for key, each in self.overrides.items() if key not in last} | last

    def _corpus(self, key: str) -> Table:
        table = self.table.get("corpora", {}).get(key) if key else self.table.get("corpus")
        return table if isinstance(table, dict) else {}

    def _location(self, key: str) -> Path | None:
        """Return None for a table that names no place. Loading it will say what is wrong."""
        table = self._corpus(key)
        if "path" in table:
            given = f"corpora.{key}.path" if key else "corpus.path"
            folder = Path() if given in self.overrides else self.path.parent
            return folder / Path(str(table["path"])).expanduser()
        if isinstance(name := table.get("name"), str):
            location: Path = self.catalog.find(CORPUS, name).value.location(name)
            return location
        return None


def _quoted(key: str) -> str:
    """Return a key as one part of a dotted one."""
    return json.dumps(key, ensure_ascii=False)


def safe_name(name: str) -> str:
    """Return a file name that no other name shares, even where case does not count."""
    safe = re.sub(r"[^a-z0-9_-]", "_", name)
    return name if safe == name else f"{safe[:80]}-{key_of(name)[:6]}"


def _contents(location: Path | None) -> str:
    digest = hashlib.sha256()
    if location is not None:
        for file in filter(Path.is_file, [location, *sorted(location.rglob("*"))]):
            if not any(part.startswith(".") for part in file.relative_to(location).parts):
                with file.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
