"""The papers' worked examples, and the fast path against the plain one."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from coherence_eval import Features, Grid, Relation, Span
from coherence_eval_plugins.components.featurizers.ngram import Ngram
from coherence_eval_plugins.components.rankers.svm import Svm
from coherence_eval_plugins.engines import transition_codes, transitions
from coherence_eval_tasks.support.pairs import Shuffled, as_training
from tests import plain
from tests.builders import build_model, nouns, random_document, random_orders, rows_of, written_in

THREE_ROLES = "Comp.Arg2 Temp.Arg1 Exp.Arg1"
AS_WRITTEN = np.array([[0, 1, 2, 3]])
SCORERS = ["leak-probe", "entity-graph"]
PRESETS = ["entity-grid", "lin2011", "lin2011-combined", "liu2024", "liu2024-inter"]


def grid_of(**columns):
    cells = [{i: frozenset(c.split()) for i, c in enumerate(each)} for each in columns.values()]
    return Grid.from_columns(4, list(columns), [2] * len(columns), cells)


def test_lins_example_is_2_in_25():
    grid = grid_of(
        copper=["", "Comp.Arg2 Comp.Arg1", "", ""],
        cananea=["Comp.Arg1", "", THREE_ROLES, "Exp.Arg2"],
        operat=["", "", THREE_ROLES, "Exp.Arg1 Exp.Arg2"],
        depend=["Comp.Arg1", "", "", ""],
    )
    (row,) = rows_of(Ngram(salience=0, all_nil=True).featurize(grid, AS_WRITTEN))
    assert row["Comp.Arg2 -> Exp.Arg2"] == 2 / 25


def test_lius_example_is_1_in_6():
    grid = grid_of(cananea=["", "", THREE_ROLES, "Exp.Arg2"])
    (row,) = rows_of(Ngram(lengths=(2,), salience=0, all_nil=False).featurize(grid, AS_WRITTEN))
    assert list(row.values()) == [1 / 6] * 6
    assert "Exp.Arg1 -> Exp.Arg2" in row


def assert_equals_plain(seed, most_sentences=9):
    rng = random.Random(seed)
    document = random_document(seed, most_sentences)
    orders = random_orders(len(document), seed)
    fewest = rng.choice([1, 1, 2, 3])
    roles = {
        "level": rng.randrange(3),
        "argument": rng.random() < 0.7,
        "scope": rng.choice(["all", "all", "inter", "intra"]),
        "mark_scope": rng.random() < 0.3,
    }
    ngram = {
        "lengths": rng.choice([[2, 3], [2, 3], [1], [2], [3], [1, 4], [2, 5]]),
        "salience": rng.randrange(4),
        "all_nil": rng.random() < 0.5,
    }
    model = build_model(
        extractor={"name": "stemmed-pos", "min_frequency": fewest},
        roles={"name": "discourse", **roles},
        featurizer={"name": "ngram", **ngram},
    )
    columns = plain.role_matrix(document, fewest, **roles)
    expected = [plain.transitions(columns, order, **ngram) for order in orders.tolist()]
    assert rows_of(model.encode(document, orders)) == expected


@pytest.mark.parametrize("seed", range(150))
def test_fast_path_equals_plain(seed):
    assert_equals_plain(seed)


@pytest.mark.parametrize("seed", range(15))
def test_paths_for_long_documents_equal_plain(seed, monkeypatch):
    monkeypatch.setattr(transitions, "_CELLS_AT_ONCE", 50)
    monkeypatch.setattr(transitions, "_LARGEST_MATRIX", 0)
    monkeypatch.setattr(transition_codes, "_LARGEST_TABLE", 0)
    monkeypatch.setattr(transition_codes, "_MOST_SHARED_ROLES", 3)
    assert_equals_plain(seed, most_sentences=40)


def test_features_do_not_depend_on_what_was_counted_before(monkeypatch):
    grid = grid_of(tide=["M Z", "", "Z", "M"], gull=["", "M", "", ""])
    monkeypatch.setattr(transition_codes, "_latest", {})
    first = Ngram().featurize(grid, AS_WRITTEN)
    Ngram().featurize(grid_of(boat=["A", "P", "", "Zz"]), AS_WRITTEN)
    again = Ngram().featurize(grid, AS_WRITTEN)
    assert (again.names, again.values.tolist()) == (first.names, first.values.tolist())


@pytest.mark.parametrize(
    "table", [*({"preset": p} for p in PRESETS), *({"scorer": s} for s in SCORERS)]
)
def test_scoring_an_order_equals_scoring_a_document_written_in_it(table):
    model = build_model(**table)
    documents = [random_document(seed) for seed in range(60)]
    orders = [random_orders(len(document), seed) for seed, document in enumerate(documents)]
    encoded = list(map(model.encode, documents, orders))
    ranking = model.fit(as_training([Shuffled("", each, 5) for each in encoded[:30]], seed=0))
    distinct = set()
    for document, own, item in zip(documents, orders, encoded, strict=True):
        rewritten = [model.encode(written_in(document, order), own[:1]) for order in own]
        expected = [ranking.score(each)[0] for each in rewritten]
        assert ranking.score(item) == pytest.approx(expected, abs=1e-12)
        distinct.update(expected)
    assert len(distinct) > 2


def test_rankers_that_train_in_threads_of_one_process_learn_what_they_learn_alone():
    names, values = tuple("abcdefghij"), np.random.default_rng(0).random((600, 6, 10))
    training = as_training([Shuffled("", Features(names, own), 5) for own in values], seed=0)
    alone = Svm(c=1).fit(training)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(Svm(c=1).fit, [training] * 8)) == [alone] * 8


@pytest.mark.parametrize("seed", range(30))
def test_leak_probe_equals_plain(seed):
    document = random_document(seed)
    orders = random_orders(len(document), seed)
    scores = build_model(scorer="leak-probe").scorer.score(document, orders)
    assert list(scores) == [plain.leak_probe(written_in(document, order)) for order in orders]


def test_columns_do_not_follow_first_mention():
    model = build_model(preset="lin2011")
    assert model.grid(nouns("tide boat", "gull", relations=())).entities == ("boat", "gull", "tide")


def test_a_novel_is_counted_whole():
    size = 30_000
    document = nouns(*(f"w{i} w{i + 1} hero" for i in range(size)))
    relations = tuple(
        Relation(
            type="EntRel", senses=("EntRel",), arg1=(Span(i, 0, 3),), arg2=(Span(i + 1, 0, 3),)
        )
        for i in range(0, size, 2)
    )
    features = build_model(preset="liu2024").encode(
        replace(document, relations=relations), random_orders(size, 0, count=20)
    )
    original, shuffled = features.values[:2, features.names.index("EntRel.Arg1 -> EntRel.Arg2")]
    assert original > 2 * shuffled > 0
