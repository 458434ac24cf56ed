"""The features of `lin2011` on GUM, against the plain version: python -m benchmarks.features GUM"""

import time
from math import isclose

import numpy as np

from benchmarks.common import gum_windows, start
from coherence_eval.evaluation import draw_orders
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval_plugins.components.extractors.stems import StemmedPos
from coherence_eval_plugins.components.featurizers.ngram import Ngram
from coherence_eval_plugins.components.roles.discourse import Discourse
from tests import plain


def timed(function, *columns):
    """Return the wall time and the CPU time, and the results."""
    began = np.array([time.perf_counter(), time.process_time()])
    results = list(map(function, *columns))
    return [time.perf_counter(), time.process_time()] - began, results


def main() -> None:
    documents = gum_windows(start())
    orders = [draw_orders(document, 20, seed=0) for document in documents]
    extractor, roles, ngram = StemmedPos(), Discourse(), Ngram()
    for document in documents:  # Both sides use NLTK's stemmer, so neither is timed on it.
        extractor.extract(document)
        plain.entities(document)

    grid_time, grids = timed(GridMaker(extractor, roles).make, documents)
    count_time, features = timed(ngram.featurize, grids, orders)
    plain_grid_time, matrices = timed(plain.role_matrix, documents)
    plain_count_time, expected = timed(
        lambda columns, own: [plain.transitions(columns, order) for order in own.tolist()],
        matrices,
        orders,
    )
    for found, rows in zip(features, expected, strict=True):
        for values, row in zip(found.values.tolist(), rows, strict=True):
            present = {name: v for name, v in zip(found.names, values, strict=True) if v}
            assert present.keys() == row.keys()
            assert all(isclose(present[name], row[name]) for name in row)

    print(f"{sum(len(own) - 1 for own in orders):,} pairs; both versions give the same features")
    for label, slow, fast in (
        ("grids to features", plain_count_time, count_time),
        ("documents to features", plain_grid_time + plain_count_time, grid_time + count_time),
    ):
        for clock, plain_time, own in zip(("wall time", "CPU time"), slow, fast, strict=True):
            times = f"plain {plain_time:.1f} s, coh-eval {own:.2f} s"
            print(f"{label}, {clock}: {times}, {plain_time / own:.0f} times faster")


if __name__ == "__main__":
    main()
