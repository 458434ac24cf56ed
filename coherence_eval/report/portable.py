"""A run's spec as a file that runs on another computer, or says there what is missing."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_ABSOLUTE = re.compile(r"/[^/\s]|[A-Za-z]:[\\/]|\\\\")


class PortableSpec(NamedTuple):
    """`advice` holds a sentence for each thing that the reader must get or point at."""

    toml: str
    advice: list[str]


def portable_spec(spec: Mapping[str, Any]) -> PortableSpec:
    import tomli_w

    table, advice = _without_nulls(spec), []
    corpora = [table.get("corpus", {}), *table.get("corpora", {}).values()]
    for corpus in (each for each in corpora if "name" in each):
        # The name finds the corpus on any computer. Earlier releases stored a path beside it.
        own = corpus.pop("path", None) and corpus["name"]
        advice.append(
            f"`coh-eval fetch {corpus['name']}` gets the corpus, or says how to."
            + " To read a copy of your own, give its `path`." * bool(own)
        )
    if not any(each.keys() & {"name", "path"} for each in corpora):
        advice.append("The texts came from memory: give them to `run` again, as `documents`.")
    if keys := list(_own_files(table, "")):
        advice.append(
            f"Files of this run's author are named in {', '.join(keys)}: use your copies."
        )
    return PortableSpec(tomli_w.dumps(table), list(dict.fromkeys(advice)))


def _without_nulls(value: Any) -> Any:
    """TOML has no null, and an option that is left out is not set."""
    if isinstance(value, Mapping):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _own_files(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _own_files(each, f"{key}.{name}" if key else name)
    elif isinstance(value, list):
        yield from dict.fromkeys(found for each in value for found in _own_files(each, key))
    elif isinstance(value, str) and _ABSOLUTE.match(value):
        yield f"`{key}`"
