"""The cache, resuming, worker processes and Dask: none may change a score."""

import errno
import json
import os
import pickle
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval import PluginError, Results, WorkerError
from coherence_eval.work import cluster
from coherence_eval.work.workers import Workers
from tests.builders import task_spec, write, write_jsonl

# Each call leaves a line in `calls`. A file with a document's name says what goes wrong, once.
PLUGIN = """
import os, signal, time
from dataclasses import replace
from pathlib import Path
import numpy as np

def visit(document):
    folder = Path({folder!r})
    with (folder / "calls").open("a") as calls:
        print(document.id, file=calls)
    if (mishap := folder / document.id).exists():
        what = mishap.read_text()
        if what != "always raise":
            mishap.unlink()
        if what.endswith("raise"):
            raise ZeroDivisionError("on purpose")
        if what == "hang":
            (folder / "hanging").touch()
            time.sleep(600)
        if what == "SIGINT":  # A background job ignores it. Dask's threads may set no handler.
            signal.signal(signal.SIGINT, signal.default_int_handler)
        os.kill(os.getpid(), getattr(signal, what))

class Slow(Scorer):
    name = "slow"
    depends_on_order = False  # Or the run would call it some more times, to find out.
    words: InputPath | None = None

    def score(self, document, orders):
        visit(document)
        time.sleep(0.01)
        lengths = np.array([len(each.words) for each in document.sentences])
        return {sign} * (lengths[orders] * np.arange(len(document))).sum(axis=1)

class Typer(Annotator):
    name = "typer"
    depends_on_order = False
    provides = frozenset({{"named-entities"}})

    def annotate(self, documents, log):
        for document in documents:
            visit(document)
            log.skip("name", "none is looked for", document.id)
            own = (replace(s, types=("",) * len(s.words)) for s in document.sentences)
            yield replace(document, sentences=tuple(own))

@hookimpl
def coh_eval_components():
    return [Slow, Typer]
"""
SPEC = """
corpus.name = "sample"
models.first.scorer = "length"
models.slow.scorer = "slow"
tasks.shuffle = { folds = 2, permutations = 5 }
"""
LAST = "sample_story_watch"
COMMAND = [sys.executable, "-m", "coherence_eval"]


@pytest.fixture
def site(install_plugin, tmp_path, monkeypatch):
    site = install_plugin("acme", PLUGIN.format(folder=str(tmp_path), sign=1))
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    write("spec.toml", SPEC)
    return site


@pytest.fixture
def with_training(site):
    """Name it before `expected`. The other tests spare each new process the import of a solver."""
    write("spec.toml", SPEC + 'models.grid.preset = "entity-grid"')


@pytest.fixture
def expected(site):
    results = coherence_eval.run("spec.toml", cache=False)
    assert calls() == 48
    return results


def calls():
    count = len(Path("calls").read_text().split()) if Path("calls").exists() else 0
    write("calls", "")
    return count


def run(*flags):
    done = subprocess.run(
        [*COMMAND, "run", "spec.toml", "--out", "out", *flags], capture_output=True, text=True
    )
    return done, Results.load("out/results.json") if done.returncode == 0 else None


def test_a_repeated_run_does_no_work_and_a_changed_one_does(with_training, expected, cli):
    assert coherence_eval.run("spec.toml") == coherence_eval.run("spec.toml") == expected
    assert calls() == 48
    coherence_eval.run("spec.toml", overrides={"tasks.shuffle.folds": 3})
    assert calls() == 0
    coherence_eval.run("spec.toml", overrides={"seed": 1})
    assert calls() == 48
    for words in ("one", "two"):
        path = str(write("words.txt", words))
        coherence_eval.run("spec.toml", overrides={"models.slow.scorer.words": path})
        assert calls() == 48
    write("cache/checkpoints/mine.txt", "not the cache's")
    assert " kB" in cli("cache").stdout
    cli("cache", "--clear")
    assert [each.name for each in Path("cache").rglob("*")] == ["checkpoints", "mine.txt"]


def test_annotations_are_kept_with_what_they_left_out(site):
    spec = task_spec("shuffle", {"m": {"preset": "entity-grid-extended"}}) | {
        "annotators": {"typer": {}}
    }
    coherence_eval.run(spec)
    assert calls() == 48
    kept = coherence_eval.run(spec | {"seed": 1})
    assert calls() == 0
    assert kept == coherence_eval.run(spec | {"seed": 1}, cache=False)


@pytest.mark.usefixtures("spacy_model")
def test_kept_analyses_and_parses_give_the_same_results():
    spec = task_spec("shuffle", {"m": {"preset": "lin2011-combined"}}, permutations=8)
    spec["corpus"]["ignore"] = ["tags", "dependencies", "relations"]
    coherence_eval.run(spec)
    folds = {"tasks.shuffle.folds": 2}
    assert coherence_eval.run(spec, overrides=folds) == coherence_eval.run(
        spec, overrides=folds, cache=False
    )


def test_an_edited_plugin_gets_no_stale_result(site, expected):
    assert coherence_eval.run("spec.toml") == expected
    (module,) = site.glob("*.py")
    write(module, module.read_text().replace("return 1 *", "return -1 *"))
    assert run()[1].scores != expected.scores


def test_an_edited_constant_beside_a_plugin_gets_no_stale_result(site):
    (module,) = site.glob("*.py")
    lazy = "from acme_settings import SIGN; return SIGN *"
    write(module, module.read_text().replace("return 1 *", lazy))
    write(site / "acme_settings.py", "SIGN = 1")
    before = run()[1].scores
    write(site / "acme_settings.py", "SIGN = -1")
    assert run()[1].scores != before


@pytest.mark.parametrize("harm", ["cut", "pickle", "database"])
def test_a_damaged_cache_is_computed_again(with_training, expected, harm):
    class Bomb:
        def __reduce__(self):
            return os.mkdir, ("exploded",)

    coherence_eval.run("spec.toml")
    change = {
        "cut": ("value = substr(value, 1, 40)", ()),
        "pickle": ("mode = 4, filename = NULL, value = ?", (pickle.dumps(Bomb()),)),
    }
    if harm == "database":
        write("cache/coh-eval-work/cache.db", "not a database" * 100)
    else:
        with closing(sqlite3.connect("cache/coh-eval-work/cache.db")) as database, database:
            database.execute(f"UPDATE Cache SET {change[harm][0]}", change[harm][1])
    assert coherence_eval.run("spec.toml") == expected
    assert calls() == 96
    assert not Path("exploded").exists()
    coherence_eval.run("spec.toml")
    calls()
    assert coherence_eval.run("spec.toml") == expected
    assert calls() == 0


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_goes_on_where_it_was(expected, stop):
    write(LAST, stop)
    done, _ = run()
    assert done.returncode
    assert "Traceback" not in done.stderr
    assert not list(Path("out").iterdir())
    calls()
    assert coherence_eval.run("spec.toml") == expected
    assert calls() == 16


def test_two_jobs_outlive_a_killed_worker(with_training, expected):
    write(LAST, "SIGKILL")
    done, results = run("--jobs", "2")
    assert results == expected
    assert "a worker process died" in done.stderr


def test_sigterm_ends_the_workers_too(site):
    write(LAST, "hang")
    command = [*COMMAND, "run", "spec.toml", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            wait_for(Path("hanging").exists)
            process.terminate()
            # The workers share the pipe, so it ends only when the last of them has.
            assert process.communicate(timeout=60)[1] == b""
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 128 + signal.SIGTERM


def test_a_worker_that_grows_is_replaced_in_silence(recwarn):
    def grow(number):
        if number > 1:
            vars(sys).setdefault("hoard", b"x" * 400_000_000)
        time.sleep(1.1)  # Joblib looks at a worker's memory once a second.
        return os.getpid()

    assert len(set(Workers(jobs=2).map(grow, [(n,) for n in range(8)], "Growing"))) > 2
    assert not [each for each in recwarn if "worker" in str(each.message)]


def test_two_runs_share_a_cache(expected):
    both = [subprocess.Popen([*COMMAND, "run", "spec.toml", "--out", name]) for name in "ab"]
    assert [each.wait() for each in both] == [0, 0]
    assert Results.load("a/results.json") == Results.load("b/results.json") == expected


def test_a_plugins_error_names_it_and_keeps_what_was_finished(expected, cli):
    write(LAST, "raise")
    error = cli("run", "spec.toml", "--out", "out", status=2).stderr
    assert f"the scorer 'slow' of the package acme failed on the document {LAST}: Zero" in error
    kept = Results.load("out/results.json")
    assert kept.scores == [each for each in expected.scores if each.model == "first"]
    assert "on purpose" in kept.error
    assert "did not finish" in Path("out/report.html").read_text()


def test_a_plugin_is_named_when_its_output_fails_elsewhere(install_plugin):
    code = """
class Wild(Extractor):
    name = "wild"
    def extract(self, document):
        return [Entity("far", (Mention(999, 0, 1, 0),))]
coh_eval_components = hookimpl(lambda: [Wild], specname="coh_eval_components")
"""
    install_plugin("acme", code)
    with pytest.raises(PluginError, match="extractor 'wild' of the package acme failed on the doc"):
        coherence_eval.run(
            task_spec("shuffle", {"m": {"preset": "entity-grid", "extractor": "wild"}})
        )


def test_a_plugin_for_another_interface_says_so(install_plugin, cli):
    code = "@hookimpl\ndef coh_eval_interface(): return 2\n@hookimpl\ndef coh_eval_later(): pass"
    install_plugin("acme", code)
    assert "made for version 2 of the plugin interface" in cli("plugins").stdout
    refused = cli("score", write("a.txt", "One. Two."), "--model", "own", status=2).stderr
    assert "made for version 2" in refused


def score_command(*flags):
    write_jsonl(
        "t.jsonl", [{"text": f"Text {n} starts. " + "So it goes on. " * (n % 5)} for n in range(40)]
    )
    return ["score", "t.jsonl", "--model", "slow", "--format", "jsonl", *flags]


def test_score_resumes_and_spreads(site, cli):
    whole = cli(*score_command("--no-cache")).stdout
    fault = write("39", "always raise")  # A batch that fails is tried again, text by text.
    assert cli(*score_command(), status=2).stdout.splitlines() == whole.splitlines()[:38]
    Path(fault).unlink()
    calls()
    assert cli(*score_command()).stdout == whole
    assert calls() == 7
    subprocess.run(
        [*COMMAND, *score_command("--jobs", "2", "--no-cache", "--out", "o")], check=True
    )
    assert Path("o").read_text() == whole


def test_a_full_disk_leaves_the_earlier_scores(site, cli, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    path = write("out/scores.jsonl", "earlier")
    assert "No space left" in cli(*score_command("--out", path), status=2).stderr
    assert [each.read_text() for each in Path("out").iterdir()] == ["earlier"]


@pytest.fixture
def start_dask():
    """Start a part of a cluster on loopback, with the plugin or without."""
    with ExitStack() as running:

        def start(part, *flags, with_plugin=True):
            environment = {k: v for k, v in os.environ.items() if with_plugin or k != "PYTHONPATH"}
            command = [sys.executable, "-m", "dask", part, "--host", "127.0.0.1", "--no-dashboard"]
            command += [
                "--dashboard-address",
                "127.0.0.1:0",
                "--scheduler-file",
                "dask.json",
                *flags,
            ]
            process = running.enter_context(subprocess.Popen(command, env=environment))
            running.callback(process.send_signal, signal.SIGKILL)

        yield start


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_dask_cluster(with_training, expected, start_dask, cli, monkeypatch):
    from distributed import Client

    start_dask("scheduler", "--port", "0", with_plugin=False)
    wait_for(lambda: Path("dask.json").exists() and Path("dask.json").read_text().endswith("}"))
    address, worker = (
        json.loads(Path("dask.json").read_text())["address"],
        ["--nthreads", "1", "--no-nanny"],
    )
    with monkeypatch.context() as patch, pytest.raises(WorkerError, match="has no worker"):
        patch.setattr(cluster, "_SECONDS_TO_ANSWER", 2)
        coherence_eval.run("spec.toml", scheduler=address)
    with Client(address, set_as_default=False) as client:
        start_dask("worker", *worker)
        start_dask("worker", *worker)
        client.wait_for_workers(2, timeout=120)
        assert coherence_eval.run("spec.toml", scheduler=address, cache=False) == expected
        there = cli(*score_command("--scheduler", address, "--no-cache")).stdout
        assert there == cli(*score_command()).stdout

        write(LAST, "SIGKILL")
        assert coherence_eval.run("spec.toml", scheduler=address, cache=False) == expected
        assert len(client.nthreads()) == 1

        start_dask("worker", *worker, with_plugin=False)
        client.wait_for_workers(2, timeout=120)
        with pytest.raises(WorkerError, match=r"lacks acme; install acme 1\.0 there"):
            coherence_eval.run("spec.toml", scheduler=address)


def test_a_scheduler_that_does_not_answer(starter, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_ANSWER", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        error = cli("run", starter, "--scheduler", address, status=2).stderr
    assert f"the scheduler at {address} does not answer" in error


def test_a_part_that_also_runs_alone_is_computed_once(site):
    parts = 'models.both.combine = [{ scorer = "length" }, { scorer = "slow" }]'
    write("spec.toml", SPEC + parts)
    without_cache = coherence_eval.run("spec.toml", cache=False)
    assert calls() == 2 * 48
    assert coherence_eval.run("spec.toml") == without_cache
    assert calls() == 48
