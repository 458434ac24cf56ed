"""A raw-text run with three seeds against one. The seeds share the reading and the tagging.

Its argument is a JSON Lines file of texts, such as Wikinews's.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import Cost, measure, ratio, start

SPEC = """
seeds = {seeds}
corpus = {{ reader = "table", path = {path}, limit = 500 }}
models.both.preset = "lin2011-combined"
tasks.shuffle.permutations = 10
"""


def main() -> None:
    texts = json.dumps(str(start()))

    def run(seeds: list[int]) -> Cost:
        with TemporaryDirectory() as folder:
            spec = Path(folder, "spec.toml")
            spec.write_text(SPEC.format(seeds=seeds, path=texts))
            return measure("-m", "coherence_eval", "run", spec, "--out", folder, "--no-cache")

    one, three = run([0]), run([0, 1, 2])
    print(f"one seed: {one}\nthree seeds: {three}, {ratio(three, one, 2)} as long")


if __name__ == "__main__":
    main()
