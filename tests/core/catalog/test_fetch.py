"""`fetch`, against a server on loopback."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval import PluginError
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.catalog.registry_file import RegistryFile
from tests.builders import SAMPLE, build_model, spec, write

PLACE = Path("fetched/toy")


def checksums(folder):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {
        file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in files
    }


@pytest.fixture
def served(tmp_path, install_plugin, monkeypatch):
    """Serve a copy of the sample's CoNLL-U files, registered as the corpus `toy`."""
    folder = tmp_path / "served"
    shutil.copytree(SAMPLE / "dep", folder / "dep")
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    registry = write(
        tmp_path / "toy.toml",
        '[corpora.toy]\ntitle = "Toy"\nlicence = "For tests only"\ncitation = "None"\n'
        f'reader = "gum"\nurl = "http://127.0.0.1:{server.server_port}"\n[corpora.toy.files]\n'
        + "".join(f'"{name}" = "{digest}"\n' for name, digest in checksums(folder).items()),
    )
    install_plugin("toy", f"@hookimpl\ndef coh_eval_registries():\n    return [{str(registry)!r}]")
    yield folder
    server.shutdown()
    server.server_close()


def test_fetch_shows_the_licence_and_a_spec_finds_the_corpus(cli, served):
    assert "Licence: For tests only" in cli("fetch", "toy").stdout
    assert checksums(PLACE) == checksums(served)
    assert min(PLACE.glob("dep/*")).stat().st_mode == write("usual", "").stat().st_mode
    assert list(PLACE.parent.iterdir()) == [PLACE]
    assert coherence_eval.run(spec({"name": "toy"})).data.documents == 48


def test_a_file_is_not_trusted_for_being_there(cli, served):
    cli("fetch", "toy")
    max(PLACE.glob("dep/*")).write_text("damaged")
    assert "(1 downloaded)" in cli("fetch", "toy").stdout
    assert checksums(PLACE) == checksums(served)


@pytest.mark.parametrize(
    ("damage", "words"), [(Path.unlink, "404"), (lambda file: file.write_text("x"), "checksum")]
)
def test_one_bad_file_puts_nothing_in_place_and_a_retry_goes_on(cli, served, damage, words):
    first, *_, last = sorted(served.glob("dep/*"))
    damage(last)
    message = cli("fetch", "toy", status=2).stderr
    assert words in message
    assert last.name in message
    assert not PLACE.exists()

    shutil.copy(SAMPLE / "dep" / last.name, last)
    first.unlink()
    cli("fetch", "toy")
    assert checksums(PLACE / "dep") == checksums(SAMPLE / "dep")


def test_a_licensed_corpus_gets_steps(cli):
    assert "LDC2019T05" in cli("fetch", "pdtb3").stdout
    assert "WSJ.pron" in cli("fetch", "bbn").stdout
    assert "'gdtb'" in cli("fetch", "gtdb", status=2).stderr


def test_a_registry_cannot_write_outside_its_folder():
    entry = '[corpora.a]\ntitle = ""\nlicence = ""\ncitation = ""\nfiles = { "../b" = "%s" }'
    with pytest.raises(PluginError, match="stays inside"):
        RegistryFile.load(write("registry.toml", entry % ("0" * 64)))


def test_the_registry_lists_exactly_gums_files(gum):
    expected = {name: digest for name, digest in checksums(gum).items() if name != "SOURCE.txt"}
    entry = Catalog.installed().find("corpus", "gdtb").value
    assert entry.files == expected
    assert entry.url.rsplit("/")[-1] in (gum / "SOURCE.txt").read_text()


def test_published_figures_name_models_that_exist():
    figures = Catalog.installed().published
    with_model = [figure for figure in figures if figure.model]
    assert with_model
    for figure in with_model:
        assert ("relations" in build_model(**figure.model).needs) == bool(figure.protocol)
