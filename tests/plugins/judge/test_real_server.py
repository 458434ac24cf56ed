"""The judge against llama.cpp. So small a model judges badly, so only the mechanics are tested."""

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import tomli_w

import coherence_eval
from tests.builders import absent, write, write_jsonl
from tests.plugins.judge.llama import serving, write_gguf

KEY = "key-of-the-test-server"
ROWS = [
    {"text": "The bridge closed on Monday. Engineers had found cracks in it.", "coherence": 5},
    {"text": "Maria lit the ovens. Soon the bread was ready.", "coherence": 4},
    {"text": "Penguins dive. My tax is due. Blue is a colour.", "coherence": 1},
]


@pytest.fixture
def url():
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        absent("needs llama.cpp: `llama-server` on the PATH, or its path in $LLAMA_SERVER")
    with TemporaryDirectory() as folder:
        write_gguf(weights := f"{folder}/model.gguf")
        # So short a context spares the work on the texts with which `bench` times a model.
        with serving(program, weights, KEY, context=256) as address:
            yield address


def test_score_ratings_and_bench_share_its_replies(cli, url, monkeypatch):
    """One test, so that the server starts once and reads each text once."""
    options = {"url": url, "model": "smol", "prompt": "Judge the coherence.", "timeout": 600}
    sets = [part for name, own in options.items() for part in ("--set", f"scorer.{name}={own}")]
    command = ["score", write_jsonl("rated.jsonl", ROWS), "--model", "judge", *sets]
    monkeypatch.setenv("OPENAI_API_KEY", "another-key")
    assert "refuses the key" in cli(*command, status=2).stderr

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = cli(*command, "--format", "jsonl")
    scores = [json.loads(line)["score"] for line in result.stdout.splitlines()]
    assert all(1 < each < 5 and each % 1 for each in scores)
    assert len(set(scores)) == 3
    assert "3 judge requests" in result.stderr
    long = write("long.txt", "The tide came in. " * 100)
    assert "exceeds the available context" in cli("score", long, *command[2:]).stdout

    spec = {
        "corpus": {"reader": "table", "path": "rated.jsonl"},
        "models": {"judge": {"scorer": {"name": "judge", **options}}},
        "tasks": {"ratings": {}},
    }
    results = coherence_eval.run(spec, cache=True)
    assert [each.values["score"] for each in results.outcomes] == scores

    write("suite.toml", tomli_w.dumps({"corpus": spec["corpus"], "tasks": spec["tasks"]}))
    changes = [f"--set=models.judge.scorer.{name}={own}" for name, own in options.items()]
    cli("bench", "judge", "--suite", "suite.toml", "--out", "table", *changes)
    (file,) = Path("table").rglob("ratings.json")
    benched = coherence_eval.Results.load(file)
    assert [each.values["score"] for each in benched.outcomes] == scores
    assert not any("judge requests" in each for each in (*results.notes, *benched.notes))
