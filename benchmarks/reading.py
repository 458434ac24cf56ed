"""How reading scales, and its speed on Markdown: python -m benchmarks.reading ANSWERS [RELEASED]

ANSWERS is a folder of JSON Lines files with a `text` column. RELEASED is the Python of an
environment with an earlier release: in ours, spaCy would load this release's entry point.
All times are CPU seconds, after the libraries and models have loaded.
"""

import base64
import json
import subprocess
import sys
from collections.abc import Callable
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from time import process_time
from typing import Literal

from coherence_eval import score

ANSWERS, TRIES = 1000, 3
CLAUSES = "and the dog ran because it rained but then however it stopped so".split()
# It runs under either release, in a new process, so that no word is known from an earlier try.
TIMING = """
import json, sys, time
from coherence_eval import Log
from coherence_eval.scoring.texts import as_document
texts = json.load(sys.stdin)
as_document("", "A café opened. It shut.", "prose", Log())
began = time.process_time()
for text in texts:
    as_document("", text, "prose", Log(quiet=True))
print(time.process_time() - began)
"""


def unspaced(size: int, random: Random) -> str:
    return "é" + "".join(random.choices("abc.", k=size))


def connectives(size: int, random: Random) -> str:
    return " ".join(random.choices(CLAUSES, k=size))


def encoded(size: int, random: Random) -> str:
    return base64.b64encode(random.randbytes(size * 3 // 4)).decode()


# Under "lines" nothing is left out as data, so the model itself meets the long run.
SLOW_CASES: list[tuple[Callable[[int, Random], str], int, str, Literal["prose", "lines"]]] = [
    (unspaced, 8_000, "default", "prose"),
    (unspaced, 8_000, "default", "lines"),
    (connectives, 48, "role-matrix", "prose"),
    (connectives, 480, "role-matrix", "prose"),
    (encoded, 2_000, "default", "prose"),
    (encoded, 2_000, "default", "lines"),
]
DAYS = count(100)


def scoring_time(
    make: Callable[[int, Random], str], size: int, model: str, sentences: Literal["prose", "lines"]
) -> float:
    times = []
    for day in islice(DAYS, TRIES):  # Each text is new, so that no model remembers it.
        text = f"The log of day {day} is long.\nIt reads {make(size, Random(day))}.\nIt ends."
        began = process_time()
        if score(text, model=model, sentences=sentences).score is None:
            raise SystemExit(f"{make.__name__} of size {size} got no score")
        times.append(process_time() - began)
    return min(times)


def reading_time(texts: list[str], python: str) -> float:
    command = [python, "-P", "-c", TIMING]
    return float(subprocess.check_output(command, input=json.dumps(texts), text=True))


def main(answers: str, released: str | None = None) -> None:
    for make, size, model, sentences in SLOW_CASES:
        score("The day began. It ended.", model=model)
        small, large = (scoring_time(make, each, model, sentences) for each in (size, 10 * size))
        case = f"{make.__name__}, {size:,} to {10 * size:,}, {model}, {sentences}"
        print(f"{case}: {small:.3f} s to {large:.3f} s, {large / small:.1f} times")
    files = [
        each.read_text(encoding="utf-8").split("\n")
        for each in sorted(Path(answers).glob("*.jsonl"))
    ]
    lines = filter(None, chain.from_iterable(zip(*files, strict=False)))
    texts = [json.loads(line)["text"] for line in islice(lines, ANSWERS)]
    pythons = [sys.executable, *filter(None, [released])]
    tries = [[reading_time(texts, each) for each in pythons] for _ in range(TRIES)]
    now, *before = map(min, zip(*tries, strict=True))
    print(f"reading {len(texts):,} answers: {now:.2f} s")
    for each in before:
        print(f"the release: {each:.2f} s, so this takes {now / each:.2f} of its time")


if __name__ == "__main__":
    main(*sys.argv[1:])
