import random
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tomli_w
import torch

import coherence_eval
from coherence_eval import Chain, Epoch, Grid, Mention, Results, SpecError, TrainingError
from coherence_eval_plugins.components.featurizers.cnn import Cnn
from coherence_eval_plugins.engines.convolution import pools, trainer
from coherence_eval_plugins.engines.convolution.network import Network, Vocabulary, prepare
from coherence_eval_plugins.engines.convolution.schedule import Schedule
from coherence_eval_tasks.support.pairs import Shuffled, as_training
from tests import plain_cnn
from tests.builders import (
    accuracies,
    build_model,
    nouns,
    random_document,
    random_orders,
    spec,
    write,
    written_in,
)

SMALL = {"name": "cnn", "filters": 8, "embedding": 6}
SCHEDULE = Schedule(epochs=25, patience=2, batch=32, learning_rate=0.001, dev_share=0.25)


def small_spec(featurizer=(), **ranker):
    model = {"preset": "cnn-drm", "featurizer": SMALL | dict(featurizer), "ranker": ranker}
    return spec(models={"cnn": model}, permutations=5)


def trained(model, documents, **options):
    orders = [random_orders(len(document), seed) for seed, document in enumerate(documents)]
    items = [Shuffled(d.id, model.encode(d, o), 5) for d, o in zip(documents, orders, strict=True)]
    return model.fit(as_training(items, seed=0, **options))


@pytest.mark.parametrize("seed", range(40))
def test_scores_and_gradients_equal_the_plain_networks(seed, monkeypatch):
    monkeypatch.setattr(pools, "_CELLS_AT_ONCE", 100)
    rng = random.Random(seed)
    options = {
        "window": rng.randint(1, 8),
        "pool": rng.randint(1, 9),
        "cells": rng.choice(["sum", "product"]),
        "role_counts": rng.random() < 0.5,
        "entity_features": rng.choice([[], ["frequency", "proper"]]),
    }
    document = random_document(seed, 20 if options["cells"] == "sum" else 7)
    model = build_model(preset="lin2011", featurizer=SMALL | options)
    item = model.encode(document, random_orders(len(document), seed))
    tokens = sorted({token for bag in item.bags for token in bag})
    vocabulary = Vocabulary(tokens[1:])  # One token is unknown.
    network = Network(len(vocabulary), item.architecture, seed).double()
    with torch.no_grad():
        network.biases += torch.linspace(-0.001, 0.002, 8)

    stretches, counts = prepare([item], vocabulary)
    fast = torch.from_numpy(counts.toarray()).double() @ network(stretches)
    layouts = [plain_cnn.dense(item, order, vocabulary) for order in range(len(item.orders))]
    slow = torch.stack([plain_cnn.score(network, cells, options["pool"]) for cells in layouts])
    torch.testing.assert_close(fast, slow, rtol=1e-9, atol=1e-12)
    torch.testing.assert_close(
        *(torch.autograd.grad(s[0] - s[2] / 2, list(network.parameters())) for s in (fast, slow))
    )


def columns_of(item):
    """Return each column of the first order as a sorted list of (place, first token)."""
    found = [[] for _ in range(item.width)]
    for column, place, content in zip(item.columns, item.places()[0], item.contents, strict=True):
        found[column].append((int(place), item.bags[content]))
    return sorted(tuple(sorted(column)) for column in found)


def test_the_two_treatments_of_a_cell():
    grid = Grid.from_columns(3, ["e"], [2], [{0: frozenset("AB"), 2: frozenset("B")}])
    order = np.array([[2, 1, 0]])
    a, b = ("A",), ("B", "B x2")
    assert columns_of(Cnn(role_counts=True).featurize(grid, order)) == [((0, b), (2, a + b))]
    assert columns_of(Cnn(role_counts=True, cells="product").featurize(grid, order)) == [
        ((0, b), (2, a)),
        ((0, b), (2, b)),
    ]


@pytest.mark.parametrize(("height", "width"), [(9, 512), (10, 1000), (80, 1000)])
def test_a_large_product_is_sampled_down_without_repeats(height, width):
    grid = Grid.from_columns(height, ["e"], [2], [dict.fromkeys(range(height), frozenset("AB"))])
    columns = columns_of(Cnn(cells="product").featurize(grid, np.arange(height)[None]))
    assert len(set(columns)) == len(columns) == width
    assert {len(column) for column in columns} == {height}


def with_types(document):
    kinds = {"boat": "PRODUCT", "boats": "ORG", "gull": "PERSON"}
    typed = (replace(s, types=tuple(kinds.get(w, "") for w in s.words)) for s in document.sentences)
    return replace(document, sentences=tuple(typed))


@pytest.mark.parametrize(
    "table",
    [
        {"preset": "cnn-drm"},
        {"preset": "cnn-grid"},
        {"preset": "cnn-grid-extended"},
        {"preset": "cnn-drm", "featurizer": SMALL | {"cells": "product", "role_counts": True}},
        {"preset": "cnn-drm", "featurizer": SMALL | {"entity_features": ["proper", "type"]}},
    ],
)
def test_scoring_an_order_equals_scoring_a_document_written_in_it(table):
    model = build_model(**table, ranker={"epochs": 1})
    documents = [with_types(random_document(seed, 9 if seed < 30 else 40)) for seed in range(34)]
    ranking = trained(model, documents[:20])
    distinct = set()
    for seed, document in enumerate(documents):
        orders = random_orders(len(document), seed, count=3)
        rewritten = [model.encode(written_in(document, order), orders[:1]) for order in orders]
        expected = [ranking.score(each)[0] for each in rewritten]
        assert ranking.score(model.encode(document, orders)) == pytest.approx(expected, abs=1e-11)
        distinct.update(expected)
    assert len(distinct) > len(documents)


@pytest.mark.parametrize("cells", ["sum", "product"])
def test_renaming_and_reordering_chains_changes_no_score(cells):
    def with_chains(document, names):
        words = [(s, i) for s, own in enumerate(document.sentences) for i in range(len(own.words))]
        chains = [
            Chain(name, tuple(Mention(s, i, i + 1, i) for s, i in words[start::3]))
            for start, name in enumerate(names)
        ]
        return replace(document, chains=tuple(sorted(chains)))

    featurizer = SMALL | {"cells": cells}
    model = build_model(
        preset="cnn-drm", extractor="coreference", featurizer=featurizer, ranker={"epochs": 1}
    )
    documents = [random_document(seed, 30) for seed in range(6)]
    ranking = trained(model, [with_chains(each, "abc") for each in documents])
    for document in documents:
        orders = random_orders(len(document), 0)
        first, second = (model.encode(with_chains(document, n), orders) for n in ("abc", "zyx"))
        assert ranking.score(first).tolist() == ranking.score(second).tolist()


def test_unseen_roles_and_empty_grids_score():
    model = build_model(preset="cnn-drm", ranker={"epochs": 1})
    empty = nouns("boat", "gull", "tide", relations=())
    ranking = trained(model, [empty])
    assert len(set(ranking.score(model.encode(empty, random_orders(3, 0))))) == 1
    unseen = random_document(4, 20)
    assert model.grid(unseen).role_sets
    assert np.isfinite(ranking.score(model.encode(unseen, random_orders(len(unseen), 0)))).all()


def test_the_end_of_a_long_document_counts():
    model = build_model(preset="cnn-grid", featurizer=SMALL, ranker={"epochs": 1})
    ranking = trained(model, [random_document(seed) for seed in range(20)])
    short = random_document(0)
    long = replace(short, sentences=short.sentences * 3000, relations=())
    orders = np.arange(len(long))[None].repeat(2, axis=0)
    orders[1, -2:] = orders[1, -2:][::-1]
    first, second = ranking.score(model.encode(long, orders))
    assert first != pytest.approx(second, abs=1e-9)


def test_dev_pairs_come_from_whole_training_sources():
    item = Cnn().featurize(Grid.from_columns(2, [], [], []), random_orders(2, 0))
    training = as_training([Shuffled(f"source {i // 3}", item, 5) for i in range(24)], seed=0)
    _, train, dev = SCHEDULE.sides(training)
    train_sources, dev_sources = ({row // 18 for row in side[:, 0]} for side in (train, dev))
    assert (len(train_sources), len(dev_sources), len(train) + len(dev)) == (6, 2, 120)
    assert not train_sources & dev_sources


def test_training_stops_early_and_keeps_the_best_epoch():
    history = [Epoch(1, 1, accuracy) for accuracy in (0.5, 0.8, 0.7, 0.6)]
    assert [SCHEDULE.is_over(history[:n]) for n in range(5)] == [False] * 4 + [True]

    model = build_model(preset="cnn-grid", featurizer=SMALL, ranker={"patience": 3})
    documents = [random_document(seed) for seed in range(60)]
    dev = [Shuffled("", model.encode(d, random_orders(len(d), 0)), 5) for d in documents[30:]]
    ranking = trained(model, documents[:30], dev=dev)
    scores = np.array([ranking.score(item.encoded) for item in dev])
    seen = [epoch.dev_accuracy for epoch in ranking.history]
    assert len(seen) < 25
    assert (scores[:, :1] > scores[:, 1:]).mean() == pytest.approx(max(seen))
    assert max(seen) > seen[-1]


def test_it_learns_on_the_sample_and_reports_its_curves():
    source = spec(models={"cnn": {"preset": "cnn-drm", "ranker": {"epochs": 3}}}, folds=2)
    results = coherence_eval.run(source, out="out", cache=False)
    assert accuracies(results)["cnn"] > 0.85
    loss, accuracy = results.exhibits
    assert [len(series.y) for series in loss.series + accuracy.series] == [3] * 6
    assert "Training curves: loss" in Path("out/report.html").read_text()
    assert not Path("cache").exists()
    assert coherence_eval.run(source, jobs=2, cache=False) == results


def test_a_killed_training_resumes_to_the_same_results(monkeypatch):
    source = small_spec(epochs=40, patience=40)
    write("spec.toml", tomli_w.dumps(source))
    with subprocess.Popen([sys.executable, "-m", "coherence_eval", "run", "spec.toml"]) as process:
        while process.poll() is None and not list(Path("cache").glob("*/*.npz")):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL

    epochs = count_epochs(monkeypatch)
    resumed = coherence_eval.run("spec.toml", out="out")
    assert 0 < len(epochs) < 40
    assert resumed == Results.load("out/results.json") == coherence_eval.run(source, cache=False)


def count_epochs(monkeypatch):
    epochs, run_epoch = [], trainer.Trainer.run_epoch
    monkeypatch.setattr(trainer.Trainer, "run_epoch", lambda *a: epochs.append(run_epoch(*a)))
    return epochs


@pytest.mark.parametrize(
    ("change", "trains"),
    [
        ({}, False),
        ({"seed": 1}, True),
        ({"models.cnn.featurizer.dropout": 0.1}, True),
        ({"models.cnn.ranker.batch": 8}, True),
        ({"models.cnn.roles.level": 2}, True),
        ({"corpus.window": 6}, True),
        ({"tasks.shuffle.block": 2}, True),
    ],
)
def test_a_checkpoint_serves_only_the_same_training(change, trains, monkeypatch):
    coherence_eval.run(small_spec(epochs=2))
    shutil.rmtree("cache/coh-eval-work")  # Or the finished task would answer, not the checkpoint.
    epochs = count_epochs(monkeypatch)
    coherence_eval.run(small_spec(epochs=2), overrides=change)
    assert len(epochs) == 2 * trains


def test_a_damaged_checkpoint_is_trained_again(caplog):
    first = coherence_eval.run(small_spec(epochs=2))
    (path,) = Path("cache").glob("*/*.npz")
    path.write_bytes(path.read_bytes()[:500])
    shutil.rmtree("cache/coh-eval-work")
    assert coherence_eval.run(small_spec(epochs=2)) == first
    assert "is damaged" in caplog.text


def test_a_cache_that_cannot_be_written_says_what_to_do():
    write("cache", "a file")
    with pytest.raises(TrainingError, match="--no-cache"):
        coherence_eval.run(small_spec(epochs=1))


def test_a_loss_that_is_not_finite_stops_the_run():
    with pytest.raises(TrainingError, match=r"loss became (nan|inf) in epoch 1.*learning_rate"):
        coherence_eval.run(small_spec(learning_rate=1e25))


@pytest.mark.parametrize("device", ["cuda:99", "abacus", "meta"])
def test_a_missing_device_is_a_fault(device):
    with pytest.raises(SpecError, match=f"models.cnn.featurizer: the device '{device}' is not"):
        coherence_eval.run(small_spec({"device": device}))


def test_a_missing_torch_is_a_fault(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SpecError, match="extra `neural`"):
        coherence_eval.run(small_spec())
