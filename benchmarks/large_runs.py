"""A raw-text run: the first time against a repeat, and one job against two.

Its argument is a JSON Lines file with some thousands of texts, such as Wikinews's. Starting takes
the same time at any size and is not shared, so two sizes are run.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measure, the_argument

SIZES = (2000, 4000)
SPEC = """
corpus = { reader = "table", path = "texts.jsonl" }
models.both.preset = "lin2011-combined"
tasks.shuffle.permutations = 10
"""


def compare(lines: list[bytes]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "texts.jsonl").write_bytes(b"".join(lines))
        (folder / "spec.toml").write_text(SPEC)

        def run(cache: str, jobs: int) -> tuple[float, object]:
            os.environ["COH_EVAL_CACHE"] = str(folder / cache)
            flags = ("--out", folder, "--jobs", jobs)
            seconds = measure("-m", "coherence_eval", "run", folder / "spec.toml", *flags).seconds
            return seconds, json.loads((folder / "results.json").read_bytes())["scores"]

        (first, a), (again, b), (two, c) = run("one", 1), run("one", 1), run("two", 2)
    print(f"{len(lines):,} texts: {first:.1f} s; the scores {'agree' if a == b == c else 'DIFFER'}")
    print(f"repeated: {again:.1f} s, {first / again:.1f} times faster")
    print(f"two jobs: {two:.1f} s, {first / two:.2f} times faster")


def main() -> None:
    lines = the_argument().read_bytes().splitlines(keepends=True)
    for size in SIZES:
        compare(lines[:size])


if __name__ == "__main__":
    main()
