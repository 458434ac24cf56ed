"""`fetch`, against a server on loopback."""

import hashlib
import re
import shutil
import threading
import time
from email.utils import formatdate
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import coherence_eval
from coherence_eval import PluginError
from coherence_eval.catalog import connection
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.catalog.registry_file import RegistryFile
from coherence_eval.spec import load_spec
from tests.builders import SAMPLE, build_model, read, spec, write

PLACE = Path("fetched/toy")


def checksums(folder):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {
        file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in files
    }


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder, after the server's `troubles`: a status with its headers, or None to cut."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.clients.append(self.client_address)
        if not self.server.troubles:
            return super().do_GET()
        trouble = self.server.troubles.pop(0)
        status, headers = trouble or (200, {"Content-Length": "999"})
        self.send_response(status)
        for name, value in ({"Content-Length": "4"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.close_connection = trouble is None
        return self.wfile.write(b"busy")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served"))
    server.troubles, server.clients, server.waits = [], [], []
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=server.waits.append))
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def served(tmp_path, install_plugin, server):
    """Serve a copy of the sample's CoNLL-U files, registered as the corpus `toy`."""
    folder = tmp_path / "served"
    shutil.copytree(SAMPLE / "dep", folder / "dep")
    registry = write(
        tmp_path / "toy.toml",
        '[corpora.toy]\ntitle = "Toy"\nlicence = "For tests only"\ncitation = "None"\n'
        f'reader = "gum"\nurl = "http://127.0.0.1:{server.server_port}"\n[corpora.toy.files]\n'
        + "".join(f'"{name}" = "{digest}"\n' for name, digest in checksums(folder).items()),
    )
    install_plugin("toy", f"@hookimpl\ndef coh_eval_registries():\n    return [{str(registry)!r}]")
    return folder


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


def test_a_busy_server_is_waited_for_on_one_connection(cli, served, server):
    in_a_minute = formatdate(time.time() + 60, usegmt=True)
    server.troubles += [(429, {"Retry-After": "7"}), (503, {}), (403, {"Retry-After": in_a_minute})]
    assert "429 Too Many Requests; trying again in 7 s" in cli("fetch", "toy").stderr
    assert server.waits == [7, 1, pytest.approx(45, abs=15)]
    assert (len(server.clients), len(set(server.clients))) == (48 + 3, 1)
    assert checksums(PLACE) == checksums(served)


def test_a_file_that_breaks_off_is_asked_for_again(cli, served, server):
    server.troubles += [None, None]
    cli("fetch", "toy")
    assert checksums(PLACE) == checksums(served)


@pytest.mark.parametrize(
    ("troubles", "words", "waits"),
    [
        ([(500, {"Retry-After": "soon"})] * 9, "500 Internal", [0.5, 1, 2, 4, 8]),
        ([(429, {"Retry-After": "3600"})], "a pause of 60 minutes", []),
        ([(403, {})], "403 Forbidden", []),
    ],
)
def test_patience_has_an_end(cli, served, server, troubles, words, waits):
    server.troubles += troubles
    assert words in cli("fetch", "toy", status=2).stderr
    assert server.waits == waits
    assert not PLACE.exists()


def test_ellipse_is_unpacked_with_the_password_in_its_readme(cli, server):
    locked = Path(__file__).with_name("locked.zip").read_bytes()
    write("served/ELLIPSE_Final_github_test.zip", locked)
    readme = write("served/README.md", "<!DOCTYPE html><title>Sign in</title>")
    fetch = partial(cli, "fetch", "ellipse", "--mirror", server.url)
    assert "a web page" in fetch(status=2).stderr
    readme.write_text("The password is elsewhere.")
    assert "unpack it yourself" in fetch(status=2).stderr
    assert not Path("fetched/ellipse").exists()

    shutil.rmtree("fetched")
    readme.write_text("# Essays\nThe password for the zip file is **open_sesame**.")
    assert "no checksum" in fetch().stdout
    table = load_spec(spec({"name": "ellipse"}), Catalog.installed()).corpus
    assert [each.id for each in read(table.reader)[0]] == ["A1"]
    assert "(0 downloaded)" in fetch().stdout
    Path("fetched/ellipse/README.md").write_text("damaged")
    assert "(1 downloaded)" in fetch().stdout


def test_ted_mdb_arrives_verified(cli, server, ted_mdb):
    shutil.copytree(ted_mdb, "served")
    assert "Verified 14 files" in cli("fetch", "ted-mdb", "--mirror", server.url).stdout
    table = load_spec(spec({"name": "ted-mdb"}), Catalog.installed()).corpus
    assert len(read(table.reader)[0]) == 6
    assert re.search("ted-mdb +corpus +fetched", cli("fetch").stdout)


def test_a_model_gets_its_pretrained_networks(cli, install_plugin, monkeypatch):
    registry = write(
        "toy.toml",
        '[models.toy]\ntitle = ""\nlicence = ""\npackage = "toy"\nfile = "toy.zip"\n'
        'hub."acme/small" = { revision = "abc", files = ["*.json"] }',
    )
    install_plugin("toy", f"@hookimpl\ndef coh_eval_registries():\n    return [{str(registry)!r}]")
    hub = Mock(side_effect=["cache/small", OSError("no route")])
    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    assert "acme/small is in cache/small" in cli("fetch", "toy").stdout
    hub.assert_called_once_with("acme/small", revision="abc", allow_patterns=["*.json"])
    assert "acme/small: no route" in cli("fetch", "toy", status=2).stderr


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
