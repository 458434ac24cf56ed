"""The unlabelled texts that the word vectors, the annotators and `role-matrix-2` learn from.

DATA holds the folders wikinews, onestop and prose. The card beside the weights says where from.
"""

import json
from collections.abc import Iterator
from pathlib import Path


def prose(data: Path, split: str) -> Iterator[tuple[str, str]]:
    """Yield the id and the text of each document in a split. An id starts with its kind."""
    for file in [data / "wikinews" / f"{split}.jsonl", *sorted((data / "prose").glob("*.jsonl"))]:
        kind = "wikinews" if file.stem == split else file.stem
        with file.open(encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                if row.get("split", split) == split:
                    yield f"{kind}/{row['id']}", row["text"]
    for file in sorted((data / "onestop" / "texts").glob("*.txt")) if split == "train" else ():
        yield f"onestop/{file.stem}", file.read_text(encoding="utf-8-sig")
