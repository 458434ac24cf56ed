"""Marks that change when a plugin is edited, even if its version does not."""

import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from weakref import WeakKeyDictionary

_SITES = [Path(sysconfig.get_path(name)) for name in ("purelib", "platlib")]
_CORE = __name__.partition(".")[0]

# Taken when a class is first seen, as its file may be edited while the old code runs.
_marks: WeakKeyDictionary[type, str] = WeakKeyDictionary()


def code_mark(component: type) -> str:
    take_marks([component])
    return _marks[component]


def take_marks(components: Iterable[type]) -> None:
    by_packages: dict[frozenset[str], str] = {}
    for component in (each for each in components if each not in _marks):
        own = frozenset({_package(component), _CORE})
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
    names = sorted(each.name for site in set(_SITES) for each in site.glob("*.dist-info"))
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
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == package:
            for value in list(getattr(module, "__dict__", {}).values()):
                if isinstance(value, ModuleType | FunctionType | type):
                    yield _package(value)


def _package(value: ModuleType | FunctionType | type) -> str:
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(name).partition(".")[0]


def _places(package: str) -> list[Path]:
    module = sys.modules.get(package)
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None)]
    return [Path(each) for each in places if each]
