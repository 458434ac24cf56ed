"""Every command and snippet of the manual runs, or says why it cannot, and every link leads on."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.builders import ROOT, write
from tests.manual import PAGES, blocks_of


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [each for each in PAGES if blocks_of(each)], ids=name_of)
def test_a_pages_snippets_run(page, spacy_model, monkeypatch):
    """test_install.py runs those that are marked `new install`."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shutil.copytree(ROOT / "examples", "examples")
    names = {"__name__": "__main__"}
    for block in blocks_of(page):
        assert block.language, "a block needs its language, if only `text`"
        if block.language == "toml":
            tomllib.loads(block.code)
        if block.mark.startswith("saved as: "):
            write(block.mark.removeprefix("saved as: "), block.code)
        elif block.is_code and block.language == "python":
            exec(block.code, names)
        elif block.is_code and block.mark != "new install":
            assert "pip install" not in block.code
            command = ["bash", "-e", "-o", "pipefail", "-c", block.code]
            done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            assert done.returncode == 0, block.code + done.stdout + done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_pages_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [each.name for each in ROOT.glob("docs/*.md") if f"docs/{each.name}" not in readme] == []


def test_the_tutorial_notebook_runs(spacy_model):
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "examples" / "tutorial.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(ROOT / "examples"), kernel_name="python3")
    (cell,) = (each for each in notebook.cells if "comparison" in each.metadata.get("tags", ()))
    assert len(list(filter(None, cell.source.splitlines()))) < 15
    table = cell.outputs[-1]["data"]["text/html"]
    assert "<table" in table
    assert "Against grid" in table
