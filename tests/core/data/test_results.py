import errno
import json
import os
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval import Results, ResultsError
from tests.builders import ROOT, accuracies, write

STORED = ROOT / "tests" / "stored"


def test_results_hold_what_is_needed_to_recompute_and_rerun(starter):
    results = coherence_eval.run(starter, out="out")
    stored = json.loads(Path("out/results.json").read_text())
    assert stored["schema_version"] == 3
    assert {s["model"]: s["protocol"] for s in stored["scores"]} == {
        "entity-grid": None,
        "role-matrix": "retained",
        "both": "retained",
        "leak-probe": "retained",
    }
    assert all(s["low"] <= s["value"] <= s["high"] for s in stored["scores"])
    wins = sum(o["values"]["wins"] for o in stored["outcomes"] if o["model"] == "both")
    assert wins / 960 == accuracies(results)["both"]
    assert coherence_eval.run(stored["spec"]) == Results.load("out/results.json") == results


def test_the_data_hash_follows_the_content(starter):
    def digest(**overrides):
        quick = {"models": {"m": {"scorer": "leak-probe"}}, "tasks.shuffle.baseline": None}
        return coherence_eval.run(starter, overrides=quick | overrides).data.sha256

    assert digest() == digest(seed=3) != digest(**{"corpus.ignore": ["tags"]})


def test_a_failed_write_keeps_the_earlier_file(monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = write("out/results.json", "earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ResultsError, match="No space left"):
        Results.load(STORED / "results-v1.json").save(path)
    assert [each.read_text() for each in Path("out").iterdir()] == ["earlier"]


@pytest.mark.parametrize("name", ["results-v1.json", "results-v2.json", "results-v3.json"])
def test_results_of_each_version_open_whole(name):
    stored = json.loads((STORED / name).read_text())
    loaded = Results.load(STORED / name).model_dump(mode="json", exclude_unset=True)
    assert loaded == stored


def test_results_load_as_a_data_frame():
    results = Results.load(STORED / "results-v2.json")
    frame = results.frame()
    assert frame["value"].dropna().tolist() == [
        s.value for s in results.scores if s.value is not None
    ]
    assert set(frame["slice.level"].dropna()) == {"overall", "system", "within-system"}
    assert results.frame("outcomes")["values.rating"].max() == 5


def test_a_version_1_spec_gives_its_stored_scores():
    stored = Results.load(STORED / "results-v1.json")
    assert accuracies(coherence_eval.run(STORED / "spec-v1.toml")) == accuracies(stored)


def test_results_that_lack_a_part_get_a_message(cli):
    whole = json.loads((STORED / "results-v2.json").read_text())
    lacking = [{k: v for k, v in whole.items() if k != part} for part in ("spec", "scores", "data")]
    lacking += [
        whole | {"spec": {k: v for k, v in whole["spec"].items() if k != part}}
        for part in ("corpus", "models", "tasks")
    ]
    lacking.append(
        whole | {"protocols": {}, "scores": [whole["scores"][0] | {"protocol": "retained"}]}
    )
    for stored in lacking:
        result = cli("report", write("results.json", json.dumps(stored)), status=2)
        assert "is damaged" in result.stderr and "lack" in result.stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"schema_version": 4}', "upgrade"),
        ('{"schema_version": 1}', "damaged"),
        ("[]", "not a results file"),
        ('{"sch', "cannot read"),
    ],
)
def test_unreadable_results_say_why(content, words):
    with pytest.raises(ResultsError, match=words):
        Results.load(write("results.json", content))
