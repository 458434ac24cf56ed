"""How SmolLM2-135M-Instruct, as a judge on llama.cpp, agrees with SummEval's experts.

Its argument is SummEval as JSON Lines. `llama-server` must be on the PATH, or its path in
$LLAMA_SERVER.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import coherence_eval
from benchmarks.common import the_argument
from tests.plugins.judge.llama import MODEL, serving, write_gguf

ARTICLES = 3  # Each has 16 summaries, and each summary takes about two seconds of one core.


def measure(path: Path, url: str) -> None:
    ids = dict.fromkeys(json.loads(line)["doc_id"] for line in path.read_bytes().splitlines())
    sample = coherence_eval.seeded_order(ids, "corpus sample", 0)[:10]
    chosen = [each for each in ids if each in sample][:ARTICLES]
    corpus = {"reader": "table", "path": str(path), "text_field": "summary"}
    judge = {"name": "judge", "url": url, "model": MODEL, "concurrency": 1, "timeout": 600}
    spec = {
        "corpus": corpus | {"only": {"doc_id": chosen}},
        "models": {"judge": {"scorer": judge}, "word-overlap": {"scorer": "word-overlap"}},
        "tasks": {"ratings": {}},
    }
    results = coherence_eval.run(spec, cache=True)
    for each in results.scores:
        if each.metric == "spearman" and not each.slice:
            print(f"{each.model}: {each.value:.2f} ({each.low:.2f} to {each.high:.2f}), {each.n}")
    scores = [each.values["score"] for each in results.outcomes if each.model == "judge"]
    print(f"the judge's scores lie from {min(scores):.2f} to {max(scores):.2f}", *results.notes)


def main() -> None:
    path, program = the_argument(), os.environ.get("LLAMA_SERVER", "llama-server")
    key = os.environ["OPENAI_API_KEY"] = "key-of-the-local-server"
    with TemporaryDirectory() as folder:
        write_gguf(weights := f"{folder}/model.gguf")
        with serving(program, weights, key) as url:
            measure(path, url)


if __name__ == "__main__":
    main()
