"""Finding the commands and snippets of the manual's pages."""

import re
from textwrap import dedent
from typing import NamedTuple

from tests.builders import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("examples/*/README.md")),
]

_BLOCK = re.compile(r"(?:<!-- ([^\n]*?) -->\n+)?^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    """`mark` is the comment before it: `not run: REASON`, `saved as: FILE`, or `new install`."""

    mark: str
    language: str
    code: str

    @property
    def is_code(self):
        return self.language in ("sh", "python") and not self.mark.startswith(
            ("not run: ", "saved as: ")
        )


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    return [Block(mark, language, dedent(code)) for mark, language, code in _BLOCK.findall(text)]


def commands_to_install(page):
    """Return the lines that need an environment of their own, as they install something."""
    own = (each for each in blocks_of(page) if each.mark == "new install")
    return [line for block in own for line in block.code.splitlines()]
