"""The memory of `score` with the role-matrix model, on 5,000 texts and on 50,000.

Its argument is a JSON Lines file of texts, such as Wikinews's. Each text here is a different pair
of their sentences, so new words keep coming as in a real stream.
"""

import json
import os
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measure, start
from coherence_eval import Log
from coherence_eval_plugins.components.readers.table import TableReader

SIZES = (5_000, 50_000)
MOST_WORDS = 20


def main() -> None:
    documents = TableReader(path=start()).read(Log())
    short = [s.text for each in documents for s in each.sentences if len(s.words) <= MOST_WORDS]
    pairs = (f"{a}\n\n{b}" for step in count(1) for a, b in zip(short, short[step:], strict=False))
    rows = [json.dumps({"text": text}) + "\n" for text in islice(pairs, max(SIZES))]
    costs = []
    for size in SIZES:
        with TemporaryDirectory() as folder:
            os.environ["COH_EVAL_CACHE"] = folder
            (texts := Path(folder, "texts.jsonl")).write_text("".join(rows[:size]))
            costs.append(measure("-m", "coherence_eval", "score", texts, "--model", "role-matrix"))
        print(
            f"{size:,} texts: {costs[-1].seconds:.0f} s, {costs[-1].megabytes:,.0f} MB", flush=True
        )
    print(f"{costs[1].megabytes / costs[0].megabytes:.2f} times the memory")


if __name__ == "__main__":
    main()
