"""The package as a user gets it, by the commands of the README and the tutorial."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import ROOT, absent
from tests.manual import PAGES, commands_to_install


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Return a repository with the working tree's files, committed or not."""
    if not (ROOT / ".git").exists():
        absent("needs a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All files"]):
        call(*git, *arguments, cwd=folder)
    return folder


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
    assert scripts.parent.name in typed("python -c 'import coherence_eval as c; print(c.__file__)'")

    gum = request.getfixturevalue("gum")
    (tmp_path / "fetched").mkdir()
    (tmp_path / "fetched" / "gdtb").symlink_to(gum)  # `fetch` then verifies it, with no download.
    printed = {}
    for page in PAGES:
        folder = tmp_path if page.parent.name == "docs" else repository
        if page.parent.name == "lexical-chains" and not Path("/usr/share/wordnet").is_dir():
            absent("needs WordNet, which Debian's wordnet-base has")
        lines = commands_to_install(page)
        printed[str(page.relative_to(ROOT))] = "".join(typed(each, folder) for each in lines)
    assert "lm-probe" in printed["README.md"]
    assert "738 documents" in printed["README.md"]
    assert re.search(r"extractor +acme +acme", printed["docs/plugins.md"])
    for name in ("docs/plugins.md", "examples/gum-rhetoric/README.md"):
        assert "Against entity-grid" in printed[name]
    assert not re.search("torch|en_core_web", typed("pip freeze").lower())
