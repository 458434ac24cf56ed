"""Sweeps, comparisons, learning curves and analysis."""

import tomllib
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

import coherence_eval
from coherence_eval import Relation, Span, SpecError, Split, paired_test
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.spec import load_spec
from coherence_eval_plugins.components.extractors.stems import StemmedPos
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.scorers.relation_ngrams import RelationNgrams
from coherence_eval_tasks.shuffle import balanced
from coherence_eval_tasks.support.density import density, density_thirds
from coherence_eval_tasks.support.pairs import Shuffled, as_training
from coherence_eval_tasks.support.shuffles import Pairs
from tests import plain
from tests.builders import (
    SAMPLE,
    SPECS,
    accuracies,
    nouns,
    random_document,
    read,
    rows_of,
    spec,
    task_spec,
)

LIU = {"liu": {"preset": "liu2024"}}


def swept(sweep, **table):
    models = {"m": {"preset": "liu2024", "sweep": sweep, **table}}
    return load_spec(spec(models=models), Catalog.installed()).models


def test_a_sweep_expands_and_keeps_the_other_options():
    models = swept({"roles.level": [2, 1], "featurizer": {"lengths": [[2], [2, 3]]}})
    assert list(models)[:2] == ["m[level=2,lengths=2]", "m[level=2,lengths=2+3]"]
    assert [
        (m.maker.roles.level, m.featurizer.lengths, m.featurizer.all_nil) for m in models.values()
    ] == [(level, lengths, False) for level in (2, 1) for lengths in ((2,), (2, 3))]
    models = swept({"roles.level": [2], "preset": ["lin2011", "liu2024-inter"]})
    schemes = [model.maker.roles for model in models.values()]
    assert [(each.level, each.scope) for each in schemes] == [(2, "all"), (2, "inter")]


def test_a_list_of_grids_gives_the_models_of_each_and_their_plots():
    sweep = [
        {"extractor.min_frequency": [1, 2, 3], "roles.level": [1]},
        {"extractor.min_frequency": [1], "roles.level": [0]},
    ]
    results = coherence_eval.run(spec(models={"m": {"preset": "liu2024", "sweep": sweep}}))
    scores = [100 * value for value in accuracies(results).values()]
    line, parallel = results.exhibits
    assert [(each.x, each.y) for each in line.series] == [([1, 2, 3], scores[:3])]
    settings = [[1, 1], [2, 1], [3, 1], [1, 0]]
    assert parallel.rows == [[*own, score] for own, score in zip(settings, scores, strict=True)]


@pytest.mark.parametrize("path", sorted(SPECS.glob("cnn/*.toml")), ids=lambda path: path.stem)
def test_each_cnn_spec_is_sound(path, spacy_model):
    loaded = load_spec(path, Catalog.installed(), {"corpus.path": "."})
    assert any("cnn" in name or "window" in name for name in loaded.models)
    assert len(loaded.models) == 17 or "B.1" not in path.name


@pytest.mark.parametrize(
    ("sweep", "key", "words"),
    [
        ({"extractor.min_frequency": list(range(1, 258))}, "models.m.sweep", "limit is 256"),
        ({f"a{i}": list(range(100)) for i in range(20)}, "models.m.sweep", "limit is 256"),
        ({"roles.levle": [1, 2]}, "models.m.roles.levle", "'level'"),
        ({"roles.level": [1, 1]}, "models.m", "two models"),
        ({"roles.level": 1, "roles.argument": [True]}, "models.m.sweep.roles.level", "a list"),
    ],
)
def test_a_faulty_sweep_is_one_fault(sweep, key, words):
    with pytest.raises(SpecError) as raised:
        swept(sweep)
    ((found_key, problem),) = raised.value.faults
    assert found_key == key
    assert words in problem


def test_models_share_their_entities(monkeypatch):
    calls, extract = [], StemmedPos.extract
    monkeypatch.setattr(
        StemmedPos, "extract", lambda self, d: calls.append(d.id) or extract(self, d)
    )
    sweep = {"m": {"preset": "liu2024", "sweep": {"roles.level": [0, 1, 2]}}}
    shared = accuracies(coherence_eval.run(spec(models=sweep)))
    assert len(calls) == len(set(calls)) == 48
    assert shared["m[level=1]"] == accuracies(coherence_eval.run(spec(models=LIU)))["liu"]


def test_a_model_compared_with_itself_has_p_1():
    models = LIU | {"grid": {"preset": "entity-grid"}, "same": {"preset": "entity-grid"}}
    results = coherence_eval.run(spec(models=models, folds=5, baseline="grid"))
    liu, same = results.comparisons
    assert (same.difference, same.low, same.high, same.p, same.protocol) == (0, 0, 0, 1, None)
    assert liu.difference == pytest.approx(accuracies(results)["liu"] - accuracies(results)["grid"])
    assert liu.low < liu.difference < liu.high
    assert liu.protocol == "retained"


def test_the_paired_test_matches_the_exact_one():
    # Of the 32 signs of five gains, only all-plus and all-minus sum to as much.
    assert paired_test([3, 1, 4, 1, 5], [0] * 5).p == pytest.approx(2 / 32, abs=0.008)
    assert paired_test(np.zeros(100), np.ones(100)).p == 1 / 10_000


def test_limited_training_is_exact_and_nested():
    documents = [replace(random_document(seed), source=str(seed)) for seed in range(30)]
    pairs, split = Pairs.draw(documents, 20, 0), Split(train=range(24), dev=[], test=range(24, 30))
    small, large = pairs.limit(split, 55), pairs.limit(split, 200)
    assert (sum(small.train_pairs), sum(large.train_pairs)) == (55, 200)
    assert set(small.train) < set(large.train) <= set(split.train)
    training = as_training([Shuffled("a", None, 3), Shuffled("b", None, 5)], 0, used=[1, 2])
    assert training.pairs.tolist() == [[0, 1], [4, 5], [4, 6]]

    thirds = density_thirds(documents, 0)
    low, mid, high = ([density(documents[i]) for i in own] for own in thirds.values())
    assert len(low) == len(mid) == len(high)
    assert max(low) <= min(mid) <= max(mid) <= min(high)
    even = balanced(split, pairs, thirds)
    used = dict(zip(even.train, even.train_pairs, strict=True))
    assert len({sum(used.get(i, 0) for i in own) for own in thirds.values()}) == 1
    assert even.test == split.test


def test_a_learning_curve_ends_at_the_shuffle_test():
    results = coherence_eval.run(task_spec("learning-curve", LIU, sizes=[5, 540]))
    points = {tuple(score.slice.values()): score for score in results.scores}
    assert set(points) == {(5, "all"), (540, "all"), (5, "low"), (5, "mid"), (5, "high")}
    assert {score.n for score in points.values()} == {300}
    whole = accuracies(coherence_eval.run(spec(models=LIU)))["liu"]
    assert points[5, "all"].value < points[540, "all"].value == pytest.approx(whole, abs=0.004)
    assert [(each.what, each.count) for each in results.skipped] == [("curve point", 3)]


def test_analysis_agrees_with_the_plain_version():
    models = LIU | {"both": {"preset": "lin2011-combined"}}
    results = coherence_eval.run(task_spec("analysis", models))
    documents = read(GumReader(path=SAMPLE))[0]
    matrices = [plain.role_matrix(document, min_frequency=2) for document in documents]
    shares = [
        sum(map(bool, cells.values())) / len(document)
        for document, columns in zip(documents, matrices, strict=True)
        for _, cells in columns
    ]
    assert {score.metric: score.value for score in results.scores} == pytest.approx(
        {"entities_per_document": fmean(map(len, matrices)), "entity_information": fmean(shares)}
    )
    exhibits = {exhibit.title: exhibit for exhibit in results.exhibits}
    means = exhibits["Mean transition probabilities"]
    rows = [
        plain.transitions(columns, range(len(document)), salience=0, all_nil=False)
        for document, columns in zip(documents, matrices, strict=True)
    ]
    expected = fmean(row.get("Exp.Arg1 -> Exp.Arg2", 0) for row in rows)
    first, second = means.rows.index("Exp.Arg1"), means.columns.index("Exp.Arg2")
    assert means.values[first][second] == pytest.approx(expected)

    weights = exhibits["Bigram weights"].values
    table = {row[0]: row[1:] for row in exhibits["Weights where Arg2 comes before Arg1"].rows}
    backward, _, forward, spread = table["Exp"]
    assert (backward, forward) == (weights[second][first], weights[first][second])
    assert forward > spread > 0
    assert sum(exhibits["Entity information"].series[0].y) == pytest.approx(100)
    assert {tuple(each.places) for each in results.skipped} == {("both",)}


def test_relation_ngrams_read_the_types_between_neighbours():
    relations = tuple(
        Relation(type="Implicit", senses=(sense,), arg1=(Span(a, 0, 1),), arg2=(Span(a + 1, 0, 1),))
        for a, sense in enumerate(["Comparison.Contrast", "Contingency"])
    )
    orders = np.array([[0, 1, 2], [2, 0, 1], [2, 1, 0]])
    features = RelationNgrams(lengths=(2,)).featurize(nouns(*"abc", relations=relations), orders)
    assert rows_of(features) == [{"Comp -> Cont": 1}, {"nil -> Comp": 1}, {"Cont -> Comp": 1}]


@pytest.mark.parametrize("path", sorted(SPECS.glob("liu-2024/*.toml")), ids=lambda path: path.stem)
def test_each_of_lius_specs_runs_on_gum(path, gum):
    fewer = {f"tasks.{key}.permutations": 4 for key in tomllib.loads(path.read_text())["tasks"]}
    results = coherence_eval.run(path, overrides={"corpus.path": str(gum)} | fewer, out="out")
    assert {row.task for row in results.scores} == set(results.spec["tasks"])
    assert results.leak_probe[0].value > 0.97
    assert all(each.corpus_differs for each in results.published)
    if "genre-transfer" in results.spec["tasks"]:
        cells = {(s.metric, *s.slice.values()): s.value for s in results.scores}
        genres = {key[1] for key in cells}
        assert len(genres) == 15
        assert all(("accuracy", a, b) in cells for a in genres for b in genres)
        assert all((cells["kl_divergence", a, b] == 0) == (a == b) for a in genres for b in genres)
