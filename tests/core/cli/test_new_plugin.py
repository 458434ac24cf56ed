"""`new-plugin`, and the help for editors and shells."""

import json
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest

from coherence_eval.interfaces.kinds import KINDS
from tests.builders import ROOT, SPECS, write


@pytest.mark.parametrize("kind", [*dict.fromkeys(base.kind for base in KINDS), "layer"])
def test_each_kind_passes_its_own_tests(cli, kind, monkeypatch):
    name, module = f"my-{kind}", f"my_{kind}"
    cli("new-plugin", name, "--kind", kind)
    project = tomllib.loads(Path(name, "pyproject.toml").read_text())["project"]
    points = (f"{key} = {value}" for key, value in project["entry-points"]["coh_eval"].items())
    write(f"{name}/src/{module}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1")
    write(f"{name}/src/{module}-1.dist-info/entry_points.txt", "\n".join(["[coh_eval]", *points]))
    monkeypatch.syspath_prepend(Path(name, "src").absolute())
    for test, function in runpy.run_path(f"{name}/tests/test_{module}.py").items():
        if test.startswith("test_"):
            marks = getattr(function, "pytestmark", None)
            for arguments in zip(marks[0].args[1]) if marks else [()]:
                function(*arguments)
    assert name in cli("plugins", kind).stdout


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mine", "never overwritten"),
        ("2 fast", "cannot name a package"),
        ("json", "a module is called json already"),
        ("nouns", "offers the extractor 'nouns' already"),
    ],
)
def test_a_name_that_cannot_serve_writes_nothing(cli, name, words):
    write("mine/notes.txt", "mine")
    assert words in cli("new-plugin", name, status=2).stderr
    assert [each.name for each in Path().rglob("*")] == ["mine", "notes.txt"]


def test_the_schema_takes_every_shipped_spec_and_no_slip(cli, starter):
    schema = json.loads(cli("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in [starter, *SPECS.rglob("*.toml")]:
        validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))
    for old, new in [
        ("level = 1", "level = 4"),
        ("folds =", "fold ="),
        ('"stemmed-pos"', '"stem"'),
    ]:
        assert not validator.is_valid(tomllib.loads(starter.read_text().replace(old, new)))


def test_bash_completes_commands_and_names(cli):
    script = f"""
    PATH={Path(sys.executable).parent}:$PATH
    {cli("completion", "bash").stdout}
    COMP_WORDS=(coh-eval plugins word-o) COMP_CWORD=2 && _coh_eval_completion coh-eval
    COMP_WORDS=(coh-eval new-) COMP_CWORD=1 && _coh_eval_completion coh-eval
    echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script], text=True) == "word-overlap new-plugin\n"


@pytest.mark.parametrize(("script", "page"), [("options", "options"), ("api", "reference")])
def test_the_generated_pages_are_current(script, page):
    lines = runpy.run_path(str(ROOT / "scripts" / f"{script}_reference.py"))["lines"]()
    assert (ROOT / "docs" / f"{page}.md").read_text() == "\n".join(lines) + "\n", "make reference"
