"""`lm-probe`'s speed, start and memory against `neural-blend`'s, and its time on a longer text.

Its argument is a JSON Lines file of texts, such as Wikinews's. It goes by CPU time, on one core.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.common import measure, start
from coherence_eval import load_model, score

TEXTS, SHORT_TEXT_ROWS = 8, 4


def timed(texts: list[str], name: str, overrides: dict[str, str]) -> tuple[float, list[float]]:
    model, began = load_model(name, overrides), time.process_time()
    scores = [each.score for each in score(texts, model=model)]
    return time.process_time() - began, scores


def work(table: Path, name: str, overrides: dict[str, str]) -> None:
    texts = [json.loads(line)["text"] for line in table.read_bytes().splitlines()]
    timed(["This loads every part. It gives the first score."], name, overrides)
    found = {"first": time.process_time()}
    found["seconds"], found["scores"] = timed(texts[:TEXTS], name, overrides)
    if name == "lm-probe" and not overrides:
        parts = (texts[:SHORT_TEXT_ROWS], texts[:SHORT_TEXT_ROWS] * 10)
        found["lengths"] = [timed(["\n\n".join(own)], name, overrides)[0] for own in parts]
    print(json.dumps(found))


def main() -> None:
    table, runs = start(), {}
    for label, arguments in {
        "neural-blend": ("neural-blend", {}),
        "lm-probe": ("lm-probe", {}),
        "lm-probe in float32": ("lm-probe", {"scorer.precision": "float32"}),
    }.items():
        cost = measure("-m", __spec__.name, table, json.dumps(arguments))
        own = runs[label] = json.loads(cost.output)
        blend = runs["neural-blend"]
        print(
            f"{label}: {TEXTS / own['seconds']:.2f} texts a second "
            f"({blend['seconds'] / own['seconds']:.1f} times the blend's), a first score in "
            f"{own['first']:.1f} s ({own['first'] / blend['first']:.2f} of it), "
            f"{cost.megabytes:,.0f} MB"
        )
    moved = np.subtract(runs["lm-probe"]["scores"], runs["lm-probe in float32"]["scores"])
    print(f"8 bits move a score by {np.abs(moved).mean():.3f} on average")
    short, long = runs["lm-probe"]["lengths"]
    print(f"a text ten times as long takes {long / short:.1f} times as long")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        work(Path(sys.argv[1]), *json.loads(sys.argv[2]))
    else:
        main()
