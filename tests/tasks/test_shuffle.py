import os
import shutil
import subprocess
import sys
from dataclasses import replace
from math import factorial

import numpy as np
import pytest

import coherence_eval
from coherence_eval import (
    CorpusError,
    Log,
    Relation,
    Results,
    Span,
    Tally,
    cross_validation,
    draw_orders,
    held_out,
    verdicts,
)
from coherence_eval.running.windows import cut_windows
from tests.builders import SAMPLE, accuracies, conllu, nouns, spec, write


@pytest.mark.parametrize("size", [2, 3, 4, 5, 40])
@pytest.mark.parametrize("wanted", [1, 20, 23])
def test_shuffles_are_distinct_and_never_the_original(size, wanted):
    orders = draw_orders(nouns(*"a" * size), wanted, seed=0).tolist()
    assert orders[0] == list(range(size))
    assert len(set(map(tuple, orders))) == len(orders) == min(wanted + 1, factorial(size))
    assert all(sorted(order) == orders[0] for order in orders)


def test_shuffles_depend_on_the_seed_and_the_id_alone():
    orders = draw_orders(nouns(*"abcdefgh"), 5, seed=0).tolist()
    assert draw_orders(nouns(*"zzzzzzzz"), 5, seed=0).tolist() == orders
    assert draw_orders(nouns(*"abcdefgh"), 5, seed=1).tolist() != orders
    assert draw_orders(nouns(*"abcdefgh", id="other"), 5, seed=0).tolist() != orders


def test_blocks_move_whole():
    orders = draw_orders(nouns(*"abcde"), 20, seed=0, block=3)
    assert orders.tolist() == [[0, 1, 2, 3, 4], [3, 4, 0, 1, 2]]


def test_windows_drop_a_short_end_and_relations_that_reach_outside():
    relations = tuple(
        Relation(type="EntRel", senses=("EntRel",), arg1=(Span(a, 0, 1),), arg2=(Span(b, 0, 1),))
        for a, b in [(4, 5), (6, 5)]
    )
    log = Log()
    first, second = cut_windows([nouns(*"abcdefghijklm", relations=relations)], 5, log)
    assert (first.id, second.id, second.source) == ("text#1", "text#2", "text")
    assert first.relations == ()
    assert [(each.arg1[0].sentence, each.arg2[0].sentence) for each in second.relations] == [(1, 0)]
    assert {each.what: each.count for each in log.skipped} == {"relation": 1, "window": 1}


def test_no_source_is_on_two_sides():
    documents = [nouns("a", id=f"{i}#{k}", source=str(i)) for i in range(50) for k in range(3)]
    folds = cross_validation(documents, 5, seed=0)
    assert sorted(index for split in folds for index in split.test) == list(range(150))
    seeded = held_out(documents, ["test"], 0, Log())
    assert (len(seeded.train), len(seeded.dev), len(seeded.test)) == (72, 3, 75)
    for split in [*folds, seeded]:
        sides = [
            {documents[i].source for i in side} for side in (split.train, split.dev, split.test)
        ]
        assert sum(map(len, sides)) == len(set().union(*sides)) == 50


def test_the_corpus_s_splits_are_used_and_others_counted():
    names = ["train", "dev", "test", "test2", None]
    documents = [nouns("a", id=str(name), split=name) for name in names]
    log = Log()
    split = held_out(documents, ["test"], 0, log)
    assert (split.train, split.dev, split.test) == ([0], [1], [2])
    assert [each.places for each in log.skipped] == [["test2"], ["None"]]
    on_dev = held_out(documents, ["dev"], 0, Log())
    assert (on_dev.dev, on_dev.test) == ([], [1])
    with pytest.raises(CorpusError, match="no test split"):
        held_out(documents[:2], ["test"], 0, Log())
    with pytest.raises(CorpusError, match="lies in two splits"):
        held_out([replace(each, source="one") for each in documents], ["test"], 0, Log())


def test_rounding_does_not_break_a_tie():
    scores = np.array([0.1 + 0.2, 0.3, 0.2, 0.4, 0.3 - 1e-8])
    assert verdicts(scores).tolist() == [0, 1, -1, 1]
    assert verdicts(np.array([2e-30, 1e-30])).tolist() == [1]


def test_measures_and_intervals():
    def scores(outcomes, sources):
        documents = [nouns("a", source=source) for source in sources]
        counts = np.array(outcomes)
        return Tally(
            task="t", model="m", seed=0, documents=documents, folds=[], counts=counts
        ).scores()

    found = {metric: score.value for metric, score in scores([[6, 2, 2]], ["a"]).items()}
    assert found == pytest.approx(
        {"accuracy": 0.6, "ties": 0.2, "precision": 0.75, "recall": 0.6, "f1": 0.9 / 1.35}
    )
    # 100 sources that each win or lose all their pairs are 100 coin flips, however they are cut.
    outcomes = [[20, 0, 0], [0, 0, 20]] * 50
    whole = scores(outcomes, list(map(str, range(100))))["accuracy"]
    cut = scores(outcomes * 4, list(map(str, range(100))) * 4)["accuracy"]
    assert (cut.low, cut.high) == (whole.low, whole.high) == pytest.approx((0.4, 0.6), abs=0.015)


def test_one_sentence_is_left_out_and_no_entities_tie():
    for name in "abc":
        write(f"texts/{name}.conllu", conllu(f"the {name}", "of it", "and so", tag="DET"))
    write("texts/short.conllu", conllu("boat"))
    results = coherence_eval.run(spec({"reader": "conllu", "path": "texts"}, folds=3))
    figures = {score.metric: score.value for score in results.scores}
    assert figures == {"accuracy": 0, "ties": 1, "precision": None, "recall": 0, "f1": 0}
    assert [(each.count, each.places) for each in results.skipped] == [(1, ["short"])]


def test_documents_without_relations_are_left_out_for_every_model(tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "gum")
    min(copy.glob("rst/gdtb/pdtb/gold/00/*")).unlink()
    models = {"grid": {"preset": "entity-grid"}, "probe": {"scorer": "leak-probe"}}
    results = coherence_eval.run(spec({"reader": "gum", "path": "gum"}, models, folds=2))
    assert {score.n for score in results.scores} == {47 * 20}
    assert [str(each) for each in results.skipped] == [
        "1 document: no relations, which a model needs"
    ]


def test_an_empty_annotation_file_is_a_warning(tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "gum")
    min(copy.glob("rst/gdtb/pdtb/gold/00/*")).write_text("")
    source = spec({"reader": "gum", "path": "gum"}, {"probe": {"scorer": "leak-probe"}})
    assert "1 of 48 documents" in coherence_eval.run(source).warnings[0]


def test_what_two_tasks_leave_out_counts_once():
    source = spec(models={"probe": {"scorer": "leak-probe"}}, block=11, folds=2)
    source["tasks"]["again"] = {"name": "shuffle", "block": 11, "folds": 3}
    (skipped,) = coherence_eval.run(source).skipped
    assert skipped.count == len(skipped.places) == 23


def test_scores_are_the_same_in_other_processes_and_with_more_jobs(starter):
    def run(name, *options):
        command = [sys.executable, "-m", "coherence_eval", "run", starter, "--out", name, *options]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": name})
        return Results.load(f"{name}/results.json")

    here = coherence_eval.run(starter)
    assert run("1") == run("2", "--jobs", "2") == here
    assert accuracies(coherence_eval.run(starter, overrides={"seed": 1})) != accuracies(here)
