"""What empties the cache, and what does not."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from coherence_eval.catalog.code_marks import code_mark
from tests.builders import write

SITE = Path("site-packages")
MARK = """
import sys
sys.path += ["site-packages", "own"]
from coherence_eval.catalog.code_marks import code_mark
from acme import Scorer
print(code_mark(Scorer))
"""


def pip_install(name, version, module=None, requires=()):
    for old in SITE.glob(f"{name}-*"):
        shutil.rmtree(old)
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    write(SITE / f"{name}-{version}.dist-info" / "METADATA", "\n".join(lines))
    write(SITE / f"{name}-{version}.dist-info" / "RECORD", f"{module or name}/__init__.py,,")
    write(SITE / (module or name) / "__init__.py", "")


def mark():
    return subprocess.run([sys.executable, "-c", MARK], check=True, capture_output=True).stdout


def test_only_the_code_and_the_libraries_in_use_count():
    pip_install("word_tools", 1, "wordy", ["Deep.Engine>=1", "plotter; extra == 'plots'"])
    pip_install("deep_engine", 1)
    scorer = "class Scorer:\n    def score(self):\n        import json, acme_helper\n"
    write("own/acme.py", scorer + "# It does not import analysis")
    write("own/acme_helper.py", "def helper():\n    from wordy.stems import stem\n")
    first = mark()

    pip_install("unrelated", 1)
    pip_install("plotter", 1)
    write("own/analysis.py", "import acme")
    assert mark() == first
    pip_install("deep_engine", 2)
    upgraded = mark()
    write("own/acme_helper.py", Path("own/acme_helper.py").read_text() + "SIGN = -1")
    assert len({first, upgraded, mark()}) == 3


@pytest.mark.parametrize("name", ["__main__", "cell"])
def test_a_class_of_a_notebook_never_has_the_same_mark(name, monkeypatch):
    monkeypatch.setitem(sys.modules, name, cell := ModuleType(name))
    exec("class Scorer: pass", vars(cell))
    assert code_mark(cell.Scorer) != code_mark(cell.Scorer)


def test_nor_has_one_that_a_function_made():
    class Scorer:
        pass

    assert code_mark(Scorer) != code_mark(Scorer)


def test_nor_has_one_whose_file_changed_under_it(monkeypatch, tmp_path):
    write("reloaded.py", "class Scorer: SIGN = 1")
    monkeypatch.syspath_prepend(tmp_path)
    scorer = importlib.import_module("reloaded").Scorer
    assert code_mark(scorer) == code_mark(scorer)
    write("reloaded.py", "class Scorer: SIGN = -1")
    assert code_mark(scorer) != code_mark(scorer)
