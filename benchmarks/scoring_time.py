"""The time that a model takes on texts, once it is loaded. Each is timed in a new process."""

import json
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.common import measure
from coherence_eval import load_model, score


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    scores: list[float]


def time_scoring(model: str | Path, overrides: dict[str, Any], texts: list[str]) -> Timed:
    cost = measure("-m", __spec__.name, json.dumps([str(model), overrides, texts]))
    seconds, scores = json.loads(cost.output)
    return Timed(seconds, cost.megabytes, scores)


def first_texts(table: Path, count: int) -> list[str]:
    return [json.loads(line)["text"] for line in table.read_bytes().splitlines()[:count]]


if __name__ == "__main__":
    name, changes, given = json.loads(sys.argv[1])
    loaded = load_model(name, changes)
    score("This loads every part. It is not timed.", model=loaded)
    began = time.perf_counter()
    found = [each.score for each in score(given, model=loaded)]
    print(json.dumps([time.perf_counter() - began, found]))
