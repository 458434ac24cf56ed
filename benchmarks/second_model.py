"""What a model costs when it joins a finished bench: python -m benchmarks.second_model DATA

Times are the processor's, for whole commands. The cache is emptied before each, so that only the
bench's own table can spare any work.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measure, start

FIRST, SECOND = "role-matrix", "entity-graph"


def cpu_seconds(data: Path, out: Path, *models: str) -> float:
    flags = ["--suite", "ratings", "--small", "--only", "summeval", "--data", data, "--out", out]
    with TemporaryDirectory() as cache:
        os.environ["COH_EVAL_CACHE"] = cache
        before = os.times()
        measure("-m", "coherence_eval", "bench", *models, *flags)
        after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main() -> None:
    data = start()
    with TemporaryDirectory() as shared, TemporaryDirectory() as apart:
        first = cpu_seconds(data, Path(shared), FIRST)
        added = cpu_seconds(data, Path(shared), FIRST, SECOND)
        again = cpu_seconds(data, Path(shared), FIRST, SECOND)
        alone = cpu_seconds(data, Path(apart), SECOND)
    for label, seconds in {
        f"{FIRST} alone": first,
        f"{SECOND} alone": alone,
        f"both, once {FIRST} is done": added,
        "both, once both are done": again,
    }.items():
        print(f"{label:35}{seconds:6.1f} s")
    print(f"adding {SECOND} costs {added / alone:.2f} times its own time")


if __name__ == "__main__":
    main()
