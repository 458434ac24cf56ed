"""`score` with the role-matrix model against spaCy's own time on the same texts.

Its argument is a JSON Lines file with 1,000 texts or more, such as Wikinews's.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import measure, ratio, start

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
        (texts := Path(folder, "texts.jsonl")).write_bytes(b"".join(lines[:TEXTS]))
        whole = measure("-c", SPACY, texts)
        needed = measure("-c", SPACY, texts, "ner", "lemmatizer")
        small = measure(
            "-m", "coherence_eval", "score", texts, "--model", "role-matrix", "--no-cache"
        )
    print(f"score, {TEXTS:,} texts: {small}")
    for name, cost in (("whole pipeline", whole), ("tagger and parser", needed)):
        print(f"spaCy's {name}: {cost}; score takes {ratio(small, cost, 2)} that")


if __name__ == "__main__":
    main()
