"""The time and size of the explanation page, at one size and at ten times that.

Its argument is a JSON Lines file with 200 texts or more. Scoring is not timed.
"""

import json
import time
from collections.abc import Sequence

from benchmarks.common import the_argument
from coherence_eval import TextScore, score
from coherence_eval.scoring.page import as_page


def cost(scores: Sequence[TextScore]) -> tuple[float, float]:
    began = time.process_time()
    size = sum(len(part.encode()) for part in as_page(scores))
    return time.process_time() - began, size / 1e6


def main() -> None:
    texts = [json.loads(line)["text"] for line in the_argument().read_bytes().splitlines()[:200]]
    joined = ["\n\n".join(texts[:20] * times) for times in (1, 10)]
    *many, long, longer = score([*texts, *joined], model="word-overlap", explain=True)
    cost(many[:2])  # The templates are compiled here.
    cases = {"200 texts": (many, many * 10), f"{long.sentences} sentences": ([long], [longer])}
    for name, (small, large) in cases.items():
        (seconds, size), (more, _) = cost(small), cost(large)
        print(f"{name}: {seconds:.3f} s, {size:.2f} MB; tenfold takes {more / seconds:.1f} times")


if __name__ == "__main__":
    main()
