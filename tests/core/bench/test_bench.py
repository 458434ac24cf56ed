import csv
import json
import shutil
from pathlib import Path

import pytest
import tomli_w

import coherence_eval
from coherence_eval import Results
from coherence_eval.bench.standings import Standings
from coherence_eval.bench.suite import Suite
from coherence_eval.catalog.catalog import SUITE, Catalog
from coherence_eval.spec import load_spec
from tests.builders import ROOT, rated_rows, shared_data, write, write_jsonl
from tests.tasks.test_preferences import pairs

SPY = """
import numpy as np
from pathlib import Path
class Spy(Scorer):
    "Notes each text that it reads. With `shy`, it scores just those that name the harbour."
    name = "spy"
    shy: bool = False
    def score(self, document, orders):
        with Path("read.txt").open("a") as file:
            print(document.id, file=file)
        words = [word for sentence in document.sentences for word in sentence.words]
        if self.shy and "harbour" not in words:
            raise NoScore("it is shy")
        return np.full(len(orders), -len(set(words)))
@hookimpl
def coh_eval_components():
    return [Spy]
"""


@pytest.fixture
def suite():
    """A suite in a folder of its own, with two sets at hand and one that is not."""
    write_jsonl("own/easy.jsonl", pairs())
    write_jsonl("own/hard.jsonl", pairs(6) + pairs(6, upside_down=True))
    table = {
        "suite": {"version": 2, "training": "lessons.toml", "small": {"corpora.easy.limit": 8}},
        "models": {"length": {"scorer": "length"}},
        "corpora": {key: {"reader": "table", "path": f"{key}.jsonl"} for key in ("easy", "hard")}
        | {"far": {"name": "lmvlm"}},
        "tasks": {
            key: {"name": "preferences", "corpus": key, "baseline": "length"}
            for key in ("easy", "hard", "far")
        },
    }
    lessons = {"corpus": table["corpora"]["easy"], "tasks": {"preferences": {}}}
    write("own/lessons.toml", tomli_w.dumps(lessons))
    return "--suite", write("own/mine.toml", tomli_w.dumps(table))


def standings(name="mine"):
    return Standings.load(Path("results/bench", name, "bench.json"))


def test_one_table_has_every_model_beside_length_and_says_what_it_lacks(suite, cli):
    shown = cli("bench", "word-overlap", *suite).stdout
    own = standings()
    assert {name: [cell.value for cell in e.cells.values()] for name, e in own.models.items()} == {
        "word-overlap": [1, 0.5],
        "length": [0, 0],
    }
    mean, low, high = own.average("word-overlap")
    hard = own.models["word-overlap"].cells["hard"]
    assert (mean, high - low) == (0.75, pytest.approx((hard.high - hard.low) / 2))
    assert own.models["word-overlap"].speed.texts >= 8
    assert "mine, version 2" in shown and "The average covers easy and hard" in shown
    assert "Not at hand: far; run `coh-eval fetch lmvlm`" in shown
    folder = Path("results/bench/mine")
    assert "gain over length" in (folder / "report.html").read_text()
    with (folder / "table.csv").open(newline="") as file:
        assert [row["value"] for row in csv.DictReader(file)] == ["1.0", "0.5", "0.0", "0.0"]
    assert (
        "6 of 12 pairs are wrong"
        in cli("errors", folder / "word-overlap/hard.json", "--model", "word-overlap").stdout
    )


def test_a_cell_is_what_the_suite_gives_as_a_spec(suite, cli):
    cli("bench", "word-overlap", *suite, "--small", "--only", "easy")
    changes = {"tasks.far": None, "tasks.hard": None, "corpora.far": None, "corpora.easy.limit": 8}
    alone = coherence_eval.run(
        suite[1], overrides=changes | {"models.word-overlap.scorer": "word-overlap"}
    )
    stored = Results.load("results/bench/mine-small/word-overlap/easy.json")
    assert sorted(stored.scores, key=repr) == sorted(alone.scores, key=repr)
    assert standings("mine-small").models["word-overlap"].cells["easy"].n == 4


def test_a_model_that_is_added_costs_only_its_own_work(suite, cli, install_plugin):
    install_plugin("spy", SPY)
    cli("bench", "spy", *suite)
    Path("read.txt").unlink()
    shutil.rmtree("cache", ignore_errors=True)
    for models in (["word-overlap"], ["spy", "word-overlap"]):
        shown = cli("bench", *models, *suite)
        assert "spy" in shown.stdout and "word-overlap" in shown.stdout
    assert not Path("read.txt").exists() and " on " not in shown.stderr


def test_giving_no_score_makes_no_set_easier(suite, cli, install_plugin):
    install_plugin("spy", SPY)
    cli("bench", "spy", *suite, "--only", "easy")
    whole = standings().models["spy"].cells["easy"]
    shown = cli("bench", "spy", *suite, "--only", "easy", "--set", "models.spy.scorer.shy=true")
    shy = standings().models["spy"].cells["easy"]
    assert (whole.value, whole.coverage) == (1, 1)
    assert shy.n == whole.n and 0 < shy.value == shy.coverage < 1
    assert "spy scored" in shown.stdout


def test_a_model_that_must_learn_is_trained_once_for_every_set(suite, cli):
    weighed = {"combine": [{"scorer": "word-overlap"}, {"scorer": "length"}]}
    write("models.toml", tomli_w.dumps({"models": {"Weighed/2": weighed}}))
    assert "Trained for this table" in cli("bench", "models.toml", *suite).stdout
    assert [cell.value for cell in standings().models["Weighed/2"].cells.values()] == [1, 0.5]
    (file,) = Path("results/bench/trained").iterdir()
    cli("bench", shutil.copy(file, "kept.zip"), *suite, "--only", "easy")
    kept = standings()
    assert kept.models["kept"].cells["easy"].value == 1 and kept.average("kept").value is None


def test_figures_on_other_texts_do_not_share_a_table(suite, cli):
    cli("bench", "length", *suite)
    write_jsonl("own/hard.jsonl", pairs(5))
    assert (
        "other texts or options for hard" in cli("bench", "word-overlap", *suite, status=2).stderr
    )
    assert list(standings().models) == ["length"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--suite", "ratings"], "summeval: run `coh-eval fetch summeval`, or give --data"),
        (["--suite", "ratngs"], "did you mean 'ratings'"),
        (["--suite", "own/mine.toml", "--only", "esay"], "did you mean 'easy'"),
        (["--suite", "own/mine.toml", "--only", "far"], "coh-eval fetch lmvlm"),
        (["--suite", "own/mine.toml", "lenght"], "did you mean 'length'"),
        (["--suite", "own/lessons.toml", "--small"], "no small form"),
        (["--suite", "own/mine.toml", "--set", "models.x.scorer=length"], "does not take part"),
        (["--set", "seed=1"], "name one --suite"),
    ],
)
def test_bad_input_names_its_cause(arguments, message, suite, cli):
    assert message in cli("bench", "length", *arguments, status=2).stderr


@pytest.mark.parametrize("content", ["", "[]", '{"suite": 1}', '{"schema_version": 2}'])
def test_a_damaged_table_is_not_overwritten(content, suite, cli):
    path = write("results/bench/mine/bench.json", content)
    assert "bench.json" in cli("bench", "length", *suite, status=2).stderr
    assert path.read_text() == content


def test_a_version_1_table_opens_whole():
    path = ROOT / "tests" / "stored" / "bench-v1.json"
    assert Standings.load(path).model_dump(mode="json") == json.loads(path.read_text())


def test_a_set_as_its_makers_lay_it_out_is_found_where_fetch_puts_it(cli):
    rows = [
        {
            "id": row["doc"],
            "model_id": row["system"],
            "decoded": row["text"],
            "expert_annotations": [{"coherence": row["coherence"]}],
        }
        for row in rated_rows()
    ]
    write_jsonl("fetched/summeval/model_annotations.aligned.jsonl", rows)
    cli("bench", "word-overlap", "--suite", "ratings", "--small")
    own = standings("ratings-small")
    assert own.models["word-overlap"].cells["summeval"].n == 4
    assert set(own.missing) == {"summeval-op", "hanna", "ellipse"}


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("name", ["ratings", "order", "faults"])
def test_each_shipped_suite_is_a_sound_spec_over_the_data(name, small):
    catalog, data = Catalog.installed(), shared_data("rated").parent
    own = Suite.open(catalog.find(SUITE, name).value, catalog, data, small, {})
    for each in (own, own.training()):
        assert not any(map(each.how_to_get, each.sets))
        overrides = each.only(each.sets, {"length": {"scorer": "length"}}, {})
        assert list(load_spec(each.path, catalog, overrides).tasks) == each.sets
