"""An epoch of `cnn-drm`, against the network as published: python -m benchmarks.cnn GUM

The published form multiplies each column's cells out, and embeds and convolves every cell of
both orders of each pair. A whole epoch of it takes many minutes, so it is timed on a random
sample of the epoch's batches. Each form runs in a process of its own.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch

from benchmarks.common import gum_windows, measure, start
from coherence_eval.evaluation import draw_orders
from coherence_eval_plugins.engines.convolution.network import Network, Vocabulary
from coherence_eval_plugins.engines.convolution.schedule import Schedule
from coherence_eval_plugins.engines.convolution.trainer import Trainer, pair_sets
from coherence_eval_tasks.support.pairs import Shuffled, as_training
from tests import plain_cnn
from tests.builders import build_model

SHUFFLES, SAMPLED_BATCHES = 20, 8


def encode(gum: Path, cells: str):
    preset = build_model(preset="cnn-drm")
    featurizer = {"name": "cnn", **preset.featurizer.model_dump(), "cells": cells}
    model = build_model(preset="cnn-drm", featurizer=featurizer)
    items = []
    for window in (each for each in gum_windows(gum) if each.split == "train"):
        orders = draw_orders(window, SHUFFLES, 0, 1)
        items.append(Shuffled(window.source, model.encode(window, orders), len(orders) - 1))
    vocabulary = Vocabulary(t for item in items for bag in item.encoded.bags for t in bag)
    return items, vocabulary, Schedule(**model.ranker.model_dump() | {"dev_share": 0})


def time_default(gum: Path) -> None:
    items, vocabulary, schedule = encode(gum, "sum")
    trainer = Trainer(len(vocabulary), items[0].encoded.architecture, schedule, 0)
    began = time.perf_counter()
    sets = pair_sets(as_training(items, 0), schedule, vocabulary)
    prepared = time.perf_counter()
    trainer.run_epoch(*sets)
    print(time.perf_counter() - prepared, prepared - began)


def time_published(gum: Path) -> None:
    items, vocabulary, schedule = encode(gum, "product")
    shape = items[0].encoded.architecture
    network = Network(len(vocabulary), shape, 0)
    optimizer = torch.optim.RMSprop(network.parameters(), lr=schedule.learning_rate)
    pairs = [(item.encoded, row) for item in items for row in range(1, item.shuffles + 1)]
    size = (SAMPLED_BATCHES, schedule.batch)
    spent = 0.0
    for batch in np.random.default_rng(0).choice(len(pairs), size, replace=False):
        sides = [
            [plain_cnn.dense(pairs[i][0], row, vocabulary) for row in (0, pairs[i][1])]
            for i in batch
        ]
        began = time.perf_counter()
        optimizer.zero_grad()
        for both in sides:
            better, worse = (plain_cnn.score(network, c, shape.pool, shape.dropout) for c in both)
            ((1 - better + worse).relu() / schedule.batch).backward()
        optimizer.step()
        spent += time.perf_counter() - began
    print(spent * len(pairs) / np.prod(size))


def main() -> None:
    if len(sys.argv) == 3:
        torch.set_num_threads(1)
        {"default": time_default, "published": time_published}[sys.argv[2]](Path(sys.argv[1]))
        return
    gum = start()
    default = measure("-m", "benchmarks.cnn", gum, "default")
    published = float(measure("-m", "benchmarks.cnn", gum, "published").output)
    epoch, preparation = map(float, default.output.split())
    print(f"default: {epoch:.1f} s an epoch, after {preparation:.1f} s once")
    print(f"default: {default.megabytes:,.0f} MB at most")
    print(f"as published: {published:,.0f} s an epoch, from {SAMPLED_BATCHES} random batches")
    print(f"the default is {published / epoch:.0f} times as fast")


if __name__ == "__main__":
    main()
