"""Every built-in model on shuffles, blocks, damage and SummEval, with its speed, as Markdown rows.

python -m benchmarks.models DATA [MODEL...]

DATA holds gum/, wikinews/ and summeval/summeval.jsonl. A model that learns is trained on shuffles
of GUM's train split. Finished work is in the cache, so a stopped run goes on.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w

import coherence_eval
from benchmarks.common import WINDOW, hold_to_one_core, measure
from benchmarks.scoring_time import first_texts, time_scoring
from coherence_eval_plugins.engines.neural.pretrained import quickest_precision

LEARNERS = {
    **{
        name: {"preset": name}
        for name in "entity-grid entity-grid-extended lin2011 lin2011-combined liu2024 "
        "liu2024-inter cnn-grid cnn-grid-extended cnn-drm".split()
    },
    "relation-ngrams": {"scorer": "relation-ngrams"},
}
READY = {
    **{name: (name, {}) for name in ("length", "word-overlap", "entity-graph", "role-matrix")},
    **{name: (name, {}) for name in ("embedding-cosine", "encoder", "language-model", "default")},
    "gain": ("language-model", {"scorer.measure": "gain"}),
    "with-role-matrix": ("default", {"scorer.weights.role_matrix": 0.1}),
}
NEURAL = ("embedding-cosine", "encoder", "language-model", "default")
DAMAGE = ("intrusion", "deletion", "repetition", "connective-swap", "entity-swap")
HEADLINES = ("accuracy", "spearman", "partial_spearman")
PERMUTATIONS, BLOCK_PERMUTATIONS = 5, 3

Source = tuple[str, dict[str, Any]]


def gum(data: Path) -> dict[str, Any]:
    ignore = ["tags", "dependencies", "relations", "coreference"]
    return {"reader": "gum", "path": str(data / "gum"), "window": WINDOW, "ignore": ignore}


def train(name: str, data: Path, folder: Path) -> Source:
    tasks = {"shuffle": {"permutations": PERMUTATIONS}}
    spec = {"corpus": gum(data), "models": {name: LEARNERS[name]}, "tasks": tasks}
    (folder / "spec.toml").write_text(tomli_w.dumps(spec))
    measure("-m", "coherence_eval", "train", folder / "spec.toml", "--out", folder / f"{name}.zip")
    return str(folder / f"{name}.zip"), {}


def figures(sources: dict[str, Source], corpus: Any, tasks: Any) -> dict[Any, Any]:
    """The pretrained models run in bfloat16 where it is faster. Their speed is float32's."""
    models = {}
    for key, (model, own) in sources.items():
        quick = {"scorer.precision": quickest_precision()} if model in NEURAL else {}
        models[key] = {"scorer": {"name": "trained", "model": model, "overrides": own | quick}}
    results = coherence_eval.run({"corpus": corpus, "models": models, "tasks": tasks})
    found = {(s.model, s.task, s.metric, *s.slice.values()): s for s in results.scores}
    for key, score in found.items():
        if score.value is not None and not score.slice and score.metric in HEADLINES:
            print(*key, f"{score.value:.3f} [{score.low:.3f}, {score.high:.3f}]", file=sys.stderr)
    return {key: score.value for key, score in found.items()}


def main(data: Path, names: list[str]) -> None:
    hold_to_one_core()
    shuffles = {
        "shuffle": {"permutations": PERMUTATIONS},
        "blocks": {"name": "shuffle", "block": 3, "permutations": BLOCK_PERMUTATIONS},
    }
    news = {"reader": "table", "path": str(data / "wikinews"), "id_field": "id"}
    rated = {"reader": "table", "path": str(data / "summeval"), "text_field": "summary"}
    damage = {"damage": {}}
    with TemporaryDirectory() as folder:
        sources = {name: READY.get(name) or train(name, data, Path(folder)) for name in names}
        found = figures(sources, gum(data), shuffles)
        found |= figures(sources, news, damage)
        found |= figures(sources, rated, {"ratings": {"group": "doc_id"}})
        for name, (model, overrides) in sources.items():
            texts = first_texts(data / "wikinews" / "dev.jsonl", 16 if model in NEURAL else 96)
            rates = [found[name, task, "accuracy"] for task in shuffles]
            rates += [found[name, "damage", "accuracy", kind] for kind in DAMAGE]
            rhos = [found[name, "ratings", each] for each in ("spearman", "partial_spearman")]
            cells = [f"{100 * rate:.1f}" for rate in rates]
            cells += ["" if rho is None else f"{rho:.2f}" for rho in rhos]
            speed = len(texts) / time_scoring(model, overrides, texts).seconds
            print(f"| `{name}` |", " | ".join(cells), f"| {float(f'{speed:.2g}'):g} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:] or [*LEARNERS, *READY])
