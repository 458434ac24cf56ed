"""Marks that change when a plugin is edited or its libraries are, even if no version does."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from coherence_eval.catalog.libraries import is_library, library_versions
from coherence_eval.interfaces.hooks import GROUP

_CORE = __name__.partition(".")[0]
_CORE_LIBRARIES = frozenset({"numpy", "scipy"})  # Its others have no part in a figure.
_OURS = {_CORE, f"{_CORE}_plugins", f"{_CORE}_tasks"}
_IMPORT = re.compile(
    r"(?:^|[;:])\s*(?:from +([\w.]+) +import|import +([\w., ]+))|import_module\(\W(\w+)", re.M
)


class _Package(NamedTuple):
    mark: str
    imports: frozenset[str]


def code_mark(component: type) -> str:
    """Cover its package, the local modules that this imports, and the libraries behind them.

    Where the files may not be what runs, as for a class in a notebook, no two marks are the same.
    """
    if not _lies_in_a_file(component):
        return uuid4().hex
    packages = _with_helpers(component.__module__.partition(".")[0])
    if any(files_mark(*_places(name)) != packages[name].mark for name in packages.keys() - _OURS):
        return uuid4().hex  # It was edited since it was loaded, and may have been reloaded.
    libraries = _CORE_LIBRARIES.union(*(each.imports for each in packages.values())) - _OURS
    marks = sorted(each.mark for each in packages.values())
    return hashlib.sha256(ascii((marks, library_versions(libraries))).encode()).hexdigest()


def take_marks(components: Iterable[type]) -> None:
    """Note their files as they are now, since they may be edited while the old code runs."""
    for component in filter(_lies_in_a_file, components):
        _with_helpers(component.__module__.partition(".")[0])


def files_mark(*paths: Path) -> str:
    """Hash small files by their content, and large ones by their size and time of change."""
    digest = hashlib.sha256()
    for path in paths:
        for file in _files(path):
            with suppress(OSError):
                status = file.stat()
                digest.update(ascii((str(file)[len(str(path)) :], status.st_size)).encode())
                small = status.st_size < 1 << 20
                digest.update(file.read_bytes() if small else b"%d" % status.st_mtime_ns)
    return digest.hexdigest()


def _files(path: Path) -> list[Path]:
    walked = (Path(folder, name) for folder, _, names in os.walk(path) for name in sorted(names))
    found = (each for each in (path, *walked) if each.parent.name != "__pycache__")
    return sorted(filter(Path.is_file, found), key=str)


def _lies_in_a_file(component: type) -> bool:
    """A class of a script, a notebook or a function can depend on values that no file holds."""
    module = sys.modules.get(component.__module__)
    if component.__module__ == "__main__" or not getattr(module, "__file__", None):
        return False
    if getattr(module, component.__qualname__, None) is component:
        return True
    # An installed plugin may make its classes in a function, which gets no arguments from outside.
    plugins = (point.module.partition(".")[0] for point in entry_points(group=GROUP))
    return component.__module__.partition(".")[0] in plugins


@cache
def _with_helpers(package: str) -> dict[str, _Package]:
    """Return it, the core, and what it imports from outside the installed libraries."""
    found, waiting = dict[str, _Package](), {package, _CORE}
    while waiting:
        name = waiting.pop()
        found[name] = _first_seen(name)
        waiting |= set(filter(_is_local, found[name].imports - found.keys()))
    return found


@cache
def _first_seen(package: str) -> _Package:
    """Imports are read from the source, since one inside a function has not run yet."""
    places, names = _places(package), set[str]()
    for file in (each for place in places if package != _CORE for each in _files(place)):
        with suppress(OSError):
            lines = file.read_text("latin-1").splitlines() if file.suffix == ".py" else ()
            for found in _IMPORT.findall("\n".join(line for line in lines if "import" in line)):
                names.update(re.findall(r"(?:^|,) *(\w+)", "".join(found)))
    return _Package(files_mark(*places), frozenset(names - sys.stdlib_module_names))


def _is_local(package: str) -> bool:
    return package in _OURS or not all(is_library(package, e.parent) for e in _places(package))


def _places(package: str) -> list[Path]:
    places: Iterable[str | None] = ()
    if module := sys.modules.get(package):
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None)]
    elif spec := find_spec(package):
        places = spec.submodule_search_locations or [spec.origin]
    return [Path(each) for each in places if each]
