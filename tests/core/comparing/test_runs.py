"""`coh-eval compare` on the results of two runs."""

import json

import pytest

import coherence_eval
from tests.builders import rated_rows, spec, write_jsonl


@pytest.fixture
def compare(cli):
    def run(*arguments, status=0):
        result = cli("compare", *arguments, "--format", "json", status=status)
        return json.loads(result.stdout or "null"), result.stderr

    return run


def run(name, source, **models):
    tables = {key: {"scorer": scorer} for key, scorer in models.items()}
    coherence_eval.run(source | {"models": tables}).save(f"{name}.json")
    return f"{name}.json"


def rated(**options):
    rows = [row | {"doc": row["doc"] + own} for own in "xyz" for row in rated_rows()]
    corpus = {"reader": "table", "path": str(write_jsonl("rated.jsonl", rows))}
    return {"corpus": corpus, "tasks": {"ratings": options}}


@pytest.mark.parametrize("source", [lambda: spec(folds=2), rated, lambda: rated(group="doc")])
def test_two_runs_differ_as_two_models_of_one_run_do(compare, source):
    source = source()
    a, b = run("a", source, good="word-overlap"), run("b", source, bad="length")
    (task,) = source["tasks"].values()
    task["baseline"] = "good"
    models = {"good": {"scorer": "word-overlap"}, "bad": {"scorer": "length"}}
    expected = coherence_eval.run(source | {"models": models}).comparisons[0]

    found, _ = compare(a, b, "--fail-if-worse", status=1)
    (measure,) = found["measures"]
    assert found["paired_by"] == "document"
    assert measure["difference"] == pytest.approx(expected.difference)
    assert (measure["low"], measure["high"]) == pytest.approx(
        (expected.low, expected.high), abs=0.06
    )
    same = compare(a, a, "--fail-if-worse")[0]["measures"][0]
    assert (same["difference"], same["p"]) == (0, 1)


def test_models_are_matched_by_key_and_p_is_corrected(cli, compare):
    a = run("a", spec(folds=2), mine="word-overlap", fixed="length", gone="length")
    b = run("b", spec(folds=2), mine="length", fixed="length")
    found, said = compare(a, b)
    assert "Only A has 1 figure, left out: shuffle: accuracy of gone" in said
    (alone,) = compare(a, b, "--model", "mine")[0]["measures"]
    assert [each["p"] for each in found["measures"]] == [2 * alone["p"], 1]
    assert "B is worse than A in 1 of 2 figures" in cli("compare", a, b, "--out", "p.html").stdout


def test_runs_on_other_corpora_or_tasks(compare):
    a = run("a", spec(folds=2), it="word-overlap")
    b = run("b", spec({"name": "sample", "window": 4}, folds=2), it="word-overlap")
    found, said = compare(a, b)
    assert found["paired_by"] is None
    assert found["measures"][0]["low"] < found["measures"][0]["difference"]
    assert "different corpora" in said
    assert "share no figure" in compare(a, run("c", rated(), it="length"), status=2)[1]
    assert "only with another run's" in compare(a, "rated.jsonl", status=2)[1]
