"""The CNN's published output layer, which has weights for each position of the joined columns."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

import coherence_eval
from coherence_eval import Grid
from coherence_eval_plugins.components.featurizers.cnn import Cnn
from coherence_eval_plugins.engines.convolution.network import Network, Vocabulary, prepare
from coherence_eval_plugins.engines.convolution.ranking import NetworkRanking
from tests.builders import accuracies, build_model, random_document, random_orders, spec, written_in

OPTIONS = {"output": "positional", "filters": 8, "embedding": 6}


def untrained(item):
    vocabulary = Vocabulary(token for bag in item.bags for token in bag)
    return NetworkRanking(Network(len(vocabulary), item.architecture, 0).double(), vocabulary)


@pytest.mark.parametrize(("window", "pool", "length"), [(3, 2, 99), (1, 1, 99), (4, 5, 32)])
def test_it_equals_torchs_own_layers_on_the_joined_columns(window, pool, length):
    columns = ["--B------", "A--B---A-", "-A--B----", "B-A------"]
    filled = [{row: frozenset(c) for row, c in enumerate(own) if c != "-"} for own in columns]
    grid = Grid.from_columns(9, list("wxyz"), [1, 3, 2, 2], filled)
    featurizer = Cnn(**OPTIONS, window=window, pool=pool, length=length)
    item = featurizer.featurize(grid, np.arange(9)[None])
    ranking = untrained(item)
    network = ranking.network

    gap = "0" * (window - 1)
    joined = "".join(gap + columns[each] for each in (1, 3, 2, 0))
    pools = min(-(-len(joined) // pool), length // pool)
    cells = (joined + "0" * 99)[: pools * pool + window - 1]
    table = functional.pad(network.embeddings, (0, 0, 1, 0))
    embedded = table[["-0AB".index(each) for each in cells]].T
    responses = functional.conv1d(embedded, network.filters.permute(2, 1, 0), network.biases)
    plain = (functional.max_pool1d(responses.relu(), pool).T * network.output[:pools]).sum()

    stretches, counts = prepare([item], ranking.vocabulary)
    fast = (torch.from_numpy(counts.toarray()).double() @ network(stretches))[0]
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(score, list(network.parameters())) for score in (fast, plain))
    )
    reloaded = NetworkRanking.from_arrays(ranking.arrays())
    assert reloaded.score(item) == pytest.approx(plain.item())


@pytest.mark.parametrize("cells", ["sum", "product"])
def test_it_sees_neither_the_stored_order_of_sentences_nor_that_of_columns(cells):
    model = build_model(preset="cnn-drm", featurizer={"name": "cnn", "cells": cells} | OPTIONS)
    for seed in range(15):
        document = random_document(seed, 7)
        orders = random_orders(len(document), seed, count=3)
        item = model.encode(document, orders)
        score = untrained(item).score
        rewritten = [model.encode(written_in(document, order), orders[:1]) for order in orders]
        expected = pytest.approx([score(each)[0] for each in rewritten], abs=1e-11)
        assert score(item) == expected
        assert score(replace(item, columns=item.width - 1 - item.columns)) == expected


def test_it_learns():
    featurizer = {"name": "cnn", "window": 3, "pool": 3, "length": 300} | OPTIONS
    ranker = {"epochs": 4, "learning_rate": 0.01}
    models = {"cnn": {"preset": "cnn-drm", "featurizer": featurizer, "ranker": ranker}}
    assert accuracies(coherence_eval.run(spec(models=models, permutations=5)))["cnn"] > 0.8
