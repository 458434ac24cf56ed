"""Marks that change when a plugin is edited, even if its version does not."""

import ast
import hashlib
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from weakref import WeakKeyDictionary

_SITES = {path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")}
_CORE = __name__.partition(".")[0]
_OURS = {_CORE, f"{_CORE}_plugins", f"{_CORE}_tasks"}

# Taken when a class is first seen, as its file may be edited while the old code runs.
_marks: WeakKeyDictionary[type, str] = WeakKeyDictionary()


def code_mark(component: type) -> str:
    take_marks([component])
    return _marks[component]


def take_marks(components: Iterable[type]) -> None:
    by_packages: dict[frozenset[str], str] = {}
    for component in (each for each in components if each not in _marks):
        own = frozenset({component.__module__.partition(".")[0], _CORE})
        if own not in by_packages:
            places = sorted(path for name in _with_helpers(own) for path in _places(name))
            by_packages[own] = files_mark(*places) + _libraries_mark()
        _marks[component] = by_packages[own]


def files_mark(*paths: Path) -> str:
    """Hash small files by their content, and large ones by their size and time of change."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            with suppress(OSError):
                if "__pycache__" not in file.parts and file.is_file():
                    status = file.stat()
                    digest.update(ascii((str(file.relative_to(path)), status.st_size)).encode())
                    small = status.st_size < 1 << 20
                    digest.update(file.read_bytes() if small else b"%d" % status.st_mtime_ns)
    return digest.hexdigest()


def _libraries_mark() -> str:
    """A library's folder of metadata has its version in its name."""
    names = sorted(each.name for site in _SITES for each in site.glob("*.dist-info"))
    return hashlib.sha256(ascii(names).encode()).hexdigest()


def _with_helpers(packages: Iterable[str]) -> set[str]:
    """Add what they import from outside the standard library and the installed libraries."""
    found, waiting = set[str](), set(packages)
    while waiting:
        found.add(package := waiting.pop())
        for name in set(_imports(package)) - found - sys.stdlib_module_names:
            if any(not any(map(place.is_relative_to, _SITES)) for place in _places(name)):
                waiting.add(name)
    return found


def _imports(package: str) -> Iterator[str]:
    """Read the source: an imported constant does not show where it came from."""
    if package in _OURS:
        return
    for place in _places(package):
        for file in place.rglob("*.py") if place.is_dir() else [place]:
            with (
                suppress(OSError, SyntaxError, ValueError),
                warnings.catch_warnings(action="ignore"),
            ):
                for node in ast.walk(ast.parse(file.read_bytes())):
                    if isinstance(node, ast.Import):
                        yield from (each.name.partition(".")[0] for each in node.names)
                    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                        yield node.module.partition(".")[0]


def _places(package: str) -> list[Path]:
    places: Iterable[str | None] = ()
    if module := sys.modules.get(package):
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None)]
    elif spec := find_spec(package):
        places = spec.submodule_search_locations or [spec.origin]
    return [Path(each) for each in places if each]
