"""The package as a user gets it: away from the checkout, with no torch and no spaCy model."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from coherence_eval import Results
from tests.builders import ROOT


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    environment = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", environment)
    return environment / "bin"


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


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_init_and_run(origin, scripts, repository):
    requirement = f"git+{repository.as_uri()}"
    if origin == "wheel":
        call(sys.executable, "-m", "build", "--outdir", "dist", repository)
        (requirement,) = Path("dist").glob("*.whl")
    call(scripts / "pip", "uninstall", "--yes", "coh-eval")
    call(scripts / "pip", "install", "--no-compile", requirement)
    installed = call(scripts / "pip", "freeze").lower()
    assert "torch" not in installed
    assert "en_core_web" not in installed

    call(scripts / "coh-eval", "init")
    assert "role-matrix" in call(scripts / "coh-eval", "run", "spec.toml")
    results = Results.load("results/spec/results.json")
    assert Path(results.spec["corpus"]["path"]).is_relative_to(scripts.parent.resolve())
