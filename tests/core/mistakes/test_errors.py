import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.spec import load_spec
from coherence_eval.work.workers import Workers
from tests.builders import ROOT, shared_data, spec, task_spec, write_jsonl
from tests.tasks.test_preferences import LEARNER, pairs

SAMPLE = ROOT / "plugins" / "coherence_eval_plugins" / "sample"
FEW = {"name": "sample", "limit": 12}
GRID = {"grid": {"preset": "entity-grid"}}
OVERLAP = {"overlap": {"scorer": "word-overlap"}}


def exported(cli, *flags):
    shown = cli("errors", "out", "--format", "jsonl", *flags).stdout
    return list(map(json.loads, shown.splitlines()))


def counted(results, model):
    return sum(
        (Counter(each.values) for each in results.outcomes if each.model == model), Counter()
    )


def assert_explained(rows):
    assert any(row["reasons"] for row in rows)
    for row in rows:
        effects = [each["effect"] for each in row["reasons"]]
        lead = sum(effects) + (row["effect_of_the_rest"] or 0)
        assert lead == pytest.approx(row["better_score"] - row["worse_score"], abs=1e-9)
        assert effects == sorted(effects, key=abs, reverse=True)


def test_on_gum_the_pairs_add_up_and_score_the_same_again(cli):
    corpus = {"reader": "gum", "path": str(shared_data("gum")), "window": 20}
    corpus["only"] = {"genre": ["news", "bio"]}
    own = spec(corpus, {"liu": {"preset": "liu2024"}}, permutations=10)
    results = coherence_eval.run(own, out="out")
    rows, counts = exported(cli), counted(results, "liu")
    assert counts["losses"] > 0
    assert Counter(row["verdict"] for row in rows) == Counter(
        loss=counts["losses"], tie=counts["ties"]
    )
    assert_explained(rows)

    # The model is trained again by another road, and reads each order as a text of its own.
    loaded = load_spec(own, Catalog.installed())
    runs = TaskRuns.prepare(PlannedCorpus.read(loaded), Workers())
    model, training = runs.training("shuffle", "liu")
    ranking, windows = model.fit(training), {each.id: each for each in runs.documents}
    for row in rows:
        better = windows[row["document"]]
        for side, text in (("better", better), ("worse", better.select(row["order"]))):
            assert row[side].split("\n") == [sentence.text for sentence in text.sentences]
            (score,) = ranking.score(model.encode(text, coherence_eval.written_order(text)))
            assert score == pytest.approx(row[f"{side}_score"], abs=1e-9)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("shuffle", {"test_all": True, "block": 2, "permutations": 3}),
        ("insertion", {"test_all": True}),
        ("damage", {"test_all": True, "perturbations": ["deletion", "intrusion"], "copies": 2}),
    ],
)
def test_the_exported_texts_give_the_stored_scores(task, options, cli):
    own = task_spec(task, OVERLAP, **options) | {"corpus": FEW, "seeds": [3, 4]}
    counts = counted(coherence_eval.run(own, out="out"), "overlap")
    rows = exported(cli)
    assert len(rows) == counts["losses"] + counts["ties"] > 0
    assert {row["slice"]["seed"] for row in rows} == {3, 4}
    for side in ("better", "worse"):
        again = coherence_eval.score(
            [row[side] for row in rows], model="word-overlap", sentences="lines"
        )
        stored = [row[f"{side}_score"] for row in rows]
        assert [each.score for each in again] == pytest.approx(stored)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("shuffle", {"folds": 3}),
        ("insertion", {"folds": 2}),
        ("learning-curve", {"folds": 2, "sizes": [4, 9]}),
        ("genre-transfer", {"folds": 2, "equal_sizes": True}),
    ],
)
def test_the_transitions_add_up_to_the_margin_of_the_pairs_own_training(task, options, cli):
    own = task_spec(task, GRID, permutations=3, **options) | {"corpus": FEW | {"limit": 24}}
    coherence_eval.run(own, out="out")
    assert_explained(exported(cli))


def test_preferences_are_explained_for_a_combined_model(cli):
    corpus = {"reader": "table", "path": str(write_jsonl("p.jsonl", pairs() + pairs(2, True)))}
    coherence_eval.run(task_spec("preferences", LEARNER, folds=2) | {"corpus": corpus}, out="out")
    rows = exported(cli)
    assert [row["document"] for row in sorted(rows, key=lambda r: r["document"])] == [
        "13/better",
        "14/better",
    ]
    assert_explained(rows)


@pytest.fixture
def two_models():
    shutil.copytree(SAMPLE, "copy")
    corpus = {"reader": "gum", "path": "copy", "limit": 12}
    return coherence_eval.run(spec(corpus, GRID | OVERLAP, folds=2, permutations=4), out="out")


def test_two_models_differ_by_their_difference_in_wins(two_models, cli):
    rows = exported(cli, "--model", "grid", "--against", "overlap")
    assert all((row["verdict"] == "win") != (row["other_verdict"] == "win") for row in rows)
    lead = counted(two_models, "grid")["wins"] - counted(two_models, "overlap")["wins"]
    assert rows and sum(1 if row["verdict"] == "win" else -1 for row in rows) == lead


def test_the_list_needs_no_corpus_and_the_texts_need_the_same_one(two_models, cli):
    counts, flags = counted(two_models, "grid"), ("errors", "out", "--model", "grid")
    shown = cli(*flags, "--show", 1).stdout
    assert "What decided it" in shown and " -> " in shown
    Path("copy").rename("moved")
    assert f"{counts['losses']} as losses and {counts['ties']} as ties" in cli(*flags).stdout
    assert "corpus.path" in cli(*flags, "--show", 1, status=2).stderr
    assert cli(*flags, "--show", 1, "--set", "corpus.path=moved").stdout == shown
    for file in Path("moved/dep").iterdir():
        file.write_text(file.read_text().replace("\tADJ\t", "\tNOUN\t"))
    refused = cli(*flags, "--show", 1, "--set", "corpus.path=moved", status=2)
    assert "not the one that gave these results" in refused.stderr


def test_texts_stay_text_on_the_page_and_in_a_spreadsheet(cli):
    row = {"better": "=SUM(A1) is one. So 1 < 2 & 3.", "worse": "A cat sat. A cat ran."}
    corpus = {
        "reader": "table",
        "path": str(write_jsonl("p.jsonl", [row | {"id": "<img src=x>"}])),
        "id_field": "id",
    }
    coherence_eval.run(task_spec("preferences", OVERLAP) | {"corpus": corpus}, out="out")
    cli("errors", "out", "--out", "wrong.html")
    cli("errors", "out", "--out", "wrong.csv")
    page = Path("wrong.html").read_text()
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "1 &lt; 2 &amp; 3" in page
    with Path("wrong.csv").open(newline="") as file:
        assert next(csv.DictReader(file))["better"].startswith("'=SUM")


def test_bad_input_names_its_cause(two_models, cli):
    for flags, message in [
        ((), "choose one of the models with --model: grid, overlap"),
        (("--model", "gird"), "did you mean 'grid'"),
        (("--model", "grid", "--task", "shufle"), "did you mean 'shuffle'"),
        (("--model", "grid", "--show", 999), "there is no pair 999"),
        (("--model", "grid", "--part", "seed=1"), "not parted by 'seed'"),
        (("--model", "grid", "--out", "wrong.pdf"), "end its name in one"),
        (("--model", "grid", "--out", "out/results.json", "--format", "csv"), "would overwrite"),
    ]:
        assert message in cli("errors", "out", *flags, status=2).stderr
    older = cli("errors", ROOT / "tests" / "stored" / "results-v1.json", status=2)
    assert "keep no pair's scores" in older.stderr


def test_stored_results_of_a_transfer_over_two_seeds_still_give_their_pairs(cli):
    stored = ROOT / "tests" / "stored" / "results-v3.json"
    shown = cli("errors", stored, "--task", "shuffle", "--model", "grid", "--format", "jsonl")
    assert_explained(list(map(json.loads, shown.stdout.splitlines())))


def test_pairs_of_texts_from_memory_are_listed_and_not_shown(cli):
    own = {"models": OVERLAP, "tasks": {"shuffle": {"test_all": True}}}
    coherence_eval.run(
        own, documents=["A cat sat. A dog ran.", "Rain fell. It stopped."], out="out"
    )
    assert "2 of 2 pairs are wrong" in cli("errors", "out").stdout
    assert "in memory" in cli("errors", "out", "--show", 1, status=2).stderr
