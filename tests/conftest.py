from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner

from coherence_eval.cli import main
from tests.builders import absent, shared_data


@pytest.fixture(scope="session")
def gum():
    return shared_data("gum")


@pytest.fixture(scope="session")
def ted_mdb():
    return shared_data("ted-mdb")


@pytest.fixture(scope="session")
def litbank():
    return shared_data("litbank")


@pytest.fixture(scope="session")
def wsj_grids():
    return shared_data("wsj-grids")


@pytest.fixture(scope="session")
def accidents():
    return shared_data("accidents")


@pytest.fixture(scope="session")
def summeval():
    return shared_data("summeval") / "summeval.jsonl"


@pytest.fixture(scope="session")
def spacy_model():
    if not find_spec("en_core_web_sm"):
        absent("needs en_core_web_sm; `make spacy-model` gets it")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COH_EVAL_DATA", str(tmp_path / "fetched"))
    monkeypatch.setenv("COH_EVAL_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def cli():
    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def starter(cli):
    cli("init")
    return Path("spec.toml")


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Put a real distribution with an entry point on the path."""
    site = tmp_path / "site"
    site.mkdir()

    def install(package, code, entry_point=None):
        module = f"{package}_{abs(hash(tmp_path))}"
        (site / f"{module}.py").write_text("from coherence_eval import *\n" + code)
        metadata = site / f"{package}-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0")
        (metadata / "entry_points.txt").write_text(
            f"[coh_eval]\n{entry_point or package} = {module}"
        )
        monkeypatch.syspath_prepend(site)
        return site

    return install
