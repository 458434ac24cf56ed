"""The package as a user gets it, by the commands of the README and the tutorial."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from coherence_eval import Results
from tests.builders import ROOT


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Return a repository with the working tree's files, committed or not."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All files"]):
        call(*git, *arguments, cwd=folder)
    return folder


def commands_in(page):
    """Return the lines of a page's shell blocks."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return [line for block in blocks for line in block.splitlines()]


def test_a_newcomers_path(repository, tmp_path, request):
    """One test, as each step builds on the environment that the one before left."""
    call(sys.executable, "-m", "venv", "environment")
    scripts = tmp_path / "environment" / "bin"
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    environment["PIP_NO_COMPILE"] = "0"  # Pip reads this one the wrong way round.

    def typed(command, folder=tmp_path):
        return call("sh", "-ec", command, cwd=folder, env=environment)

    call(sys.executable, "-m", "build", "--outdir", "dist", repository)
    for requirement in (f"git+{repository.as_uri()}", "dist/*.whl"):
        typed(f"pip uninstall --yes coh-eval; pip install {requirement}")
        assert "role-matrix" in typed("rm -f spec.toml; coh-eval init; coh-eval run spec.toml")
    assert not re.search("torch|en_core_web", typed("pip freeze").lower())
    results = Results.load("results/spec/results.json")
    assert Path(results.spec["corpus"]["path"]).is_relative_to(scripts.parent.resolve())

    printed = "".join(map(typed, commands_in(repository / "docs" / "plugins.md")))
    assert re.search(r"extractor +acme +acme", printed)
    assert "Against entity-grid" in printed
    if Path("/usr/share/wordnet").is_dir():  # .ci/run installs it.
        for command in commands_in(repository / "examples" / "lexical-chains" / "README.md"):
            typed(command, repository)

    gum = request.getfixturevalue("gum")
    # These three stand in for downloads that are too large, or not always within reach.
    typed(f"pip install torch=={version('torch').partition('+')[0]}")
    (tmp_path / "fetched").mkdir()
    (tmp_path / "fetched" / "gdtb").symlink_to(gum)
    spacy_model = {
        "python -m spacy download en_core_web_sm": "sh scripts/get-spacy-model.sh python"
    }
    readme = commands_in(repository / "README.md")
    printed = "".join(typed(spacy_model.get(each, each), repository) for each in readme)
    assert "neural-blend" in printed
    assert "738 documents" in printed
