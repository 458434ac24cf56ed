"""The installed libraries behind some imports."""

import re
from functools import cache
from importlib.metadata import Distribution, distributions
from pathlib import Path


def is_library(module: str, folder: Path) -> bool:
    """Say whether an installer put the top-level module in this folder."""
    return folder.name in ("site-packages", "dist-packages") or any(
        module in own and library.locate_file("") == folder
        for library, own in _installed().values()
    )


@cache
def library_versions(modules: frozenset[str]) -> list[tuple[str, str]]:
    """Return the libraries that hold these top-level modules, and all that those require."""
    installed = _installed()
    waiting = {name for name, (_, own) in installed.items() if not modules.isdisjoint(own)}
    versions: dict[str, str] = {}
    while waiting:
        library, _ = installed[name := waiting.pop()]
        versions[name] = library.version
        required = (each for each in library.requires or () if not re.search(r"\bextra *==", each))
        waiting |= (set(map(_name, required)) & installed.keys()) - versions.keys()
    return sorted(versions.items())


@cache
def _installed() -> dict[str, tuple[Distribution, set[str]]]:
    """`packages_distributions` gives the same modules, but takes ten times as long."""
    installed: dict[str, tuple[Distribution, set[str]]] = {}
    for library in distributions():
        name = _name("".join(library.metadata.get_all("Name") or ()))
        listed = library.read_text("top_level.txt") or library.read_text("RECORD") or ""
        installed.setdefault(name, (library, {name, *re.findall(r"^\w+", listed, re.MULTILINE)}))
    return installed


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "_", re.split(r"[^\w.-]", requirement)[0]).lower()
