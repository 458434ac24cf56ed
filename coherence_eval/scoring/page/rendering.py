"""What the pages share: one offline file, in which users' words stay text."""

from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from coherence_eval.base.printable import printable

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: Any) -> Iterator[str]:
    """`template` is a path inside the package."""
    return map(printable, _environment().get_template(template).generate(**values))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("coherence_eval", ""),
        autoescape=True,
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    style, script = (
        files(__package__).joinpath(name).read_text(encoding="utf-8")
        for name in ("style.css", "sorting.js")
    )
    # The page's policy lets this one script run, and no other.
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    environment.globals |= {"style": style, "script": script, "script_hash": script_hash}
    return environment
