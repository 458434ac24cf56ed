"""`score` against spaCy's own time on the same texts, and its memory on ten times as many.

Its argument is a JSON Lines file with 1,000 texts or more, such as Wikinews's.
"""

from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measure, start

TEXTS = 1000
SPACY = """
import json, sys, spacy
nlp = spacy.load("en_core_web_sm", exclude=sys.argv[2:])
with open(sys.argv[1], encoding="utf-8") as lines:
    for _ in nlp.pipe((json.loads(line)["text"] for line in lines), batch_size=16):
        pass
"""


def main() -> None:
    lines = start().read_bytes().splitlines(keepends=True)
    with TemporaryDirectory() as folder:
        few, many = Path(folder, "few.jsonl"), Path(folder, "many.jsonl")
        few.write_bytes(b"".join(lines[:TEXTS]))
        many.write_bytes(b"".join(islice(cycle(lines), 10 * TEXTS)))
        whole = measure("-c", SPACY, few)
        needed = measure("-c", SPACY, few, "ner", "lemmatizer")
        small, large = (
            measure("-m", "coherence_eval", "score", each, "--format", "jsonl")
            for each in (few, many)
        )
    print(f"score, {TEXTS:,} texts: {small.seconds:.1f} s, {small.megabytes:,.0f} MB")
    for name, cost in (("whole pipeline", whole), ("tagger and parser", needed)):
        ratio = small.seconds / cost.seconds
        print(f"spaCy's {name}: {cost.seconds:.1f} s; score takes {ratio:.2f} times that")
    growth = large.megabytes / small.megabytes
    print(
        f"score, {len(large.output.splitlines()):,} texts: {large.seconds:.1f} s, "
        f"{large.megabytes:,.0f} MB; {growth:.2f} times the memory"
    )


if __name__ == "__main__":
    main()
