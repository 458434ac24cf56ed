"""The time and size of the explanation page, at one size and at ten times that.

Its argument is a JSON Lines file with 200 texts or more. The model is `word-overlap`, which is so
quick that the page's own cost shows.
"""

import json
import time

import coherence_eval
from benchmarks.common import start
from coherence_eval.scoring.page import as_page


def cost(texts: list[str]) -> tuple[float, float]:
    scores = coherence_eval.score(texts, model="word-overlap", explain=True)
    began = time.process_time()
    size = sum(len(part.encode()) for part in as_page(scores))
    return time.process_time() - began, size / 1e6


def main() -> None:
    texts = [json.loads(line)["text"] for line in start().read_bytes().splitlines()[:200]]
    cost(texts[:1])  # The templates are compiled here.
    cases = {
        "200 texts": (texts, texts * 10),
        "20 texts as one": (["\n\n".join(texts[:20])], ["\n\n".join(texts[:20] * 10)]),
    }
    for name, (small, large) in cases.items():
        (seconds, size), (longer, _) = cost(small), cost(large)
        ratio = longer / seconds
        print(f"{name}: {seconds:.2f} s, {size:.2f} MB; tenfold takes {ratio:.1f} times as long")


if __name__ == "__main__":
    main()
