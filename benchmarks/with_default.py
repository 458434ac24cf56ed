"""What `role-matrix-2` would add to the default: python -m benchmarks.with_default DATA"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import bootstrap, spearmanr

from benchmarks.common import the_argument
from coherence_eval import Document, FloatArray, Log, draw_orders, score
from coherence_eval_plugins.components.readers.text import TextReader

MODELS = ("lm-probe", "role-matrix-2")
# Set beforehand, so that no figure here is a chosen one.
WEIGHT = 0.5
NEWS_TEXTS = 300


def rows(file: Path, split: str | None = None) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if not split or row["split"] == split]


def scores(texts: Sequence[str | Document]) -> FloatArray:
    """Return a row for each model, with NaN for a text that is too short."""
    found = (score(list(texts), model=name) for name in MODELS)
    return np.array([[each.score for each in own] for own in found], dtype=float)


def report(name: str, both: FloatArray, truth: FloatArray, measure: Callable[..., float]) -> None:
    kept = ~np.isnan(both).any(axis=0)
    (default, roles), truth = both[:, kept], truth[kept]
    summed = default + WEIGHT * roles
    low, high = bootstrap(
        (summed, default, truth),
        lambda a, b, right: measure(a, right) - measure(b, right),
        paired=True,
        vectorized=False,
        n_resamples=2000,
        method="percentile",
        rng=0,
    ).confidence_interval
    figures = ", ".join(f"{measure(each, truth):.3f}" for each in (default, roles, summed))
    print(
        f"{name}, {kept.sum()} of {len(kept)}: {figures}; the sum gains {low:+.3f} to {high:+.3f}"
    )


def report_pairs(
    name: str, better: Sequence[str | Document], worse: Sequence[str | Document]
) -> None:
    margins = scores(better) - scores(worse)
    report(name, margins, np.zeros(len(better)), lambda own, zero: (own > zero).mean())


def main(data: Path) -> None:
    print(f"{MODELS[0]}, {MODELS[1]}, and the first plus {WEIGHT} times the second")
    for name in ("summeval-op", "hanna"):
        rated = rows(data / "rated" / f"{name}.jsonl", "dev")
        ratings = np.array([row["rating"] for row in rated])
        both = scores([row["text"] for row in rated])
        report(name, both, ratings, lambda own, right: spearmanr(own, right).statistic)
    pairs = rows(data / "challenge" / "pairs.jsonl")
    report_pairs("challenge", *([row[side] for row in pairs] for side in ("better", "worse")))
    reader, log = TextReader(path=Path("-")), Log(quiet=True)
    news = rows(data / "wikinews" / "dev.jsonl")[:NEWS_TEXTS]
    documents = [d for row in news if len(d := reader.document(row["id"], row["text"], log)) > 1]
    shuffles = [each.select(draw_orders(each, 1, seed=0)[1]) for each in documents]
    report_pairs("shuffles of Wikinews", documents, shuffles)


if __name__ == "__main__":
    main(the_argument())
