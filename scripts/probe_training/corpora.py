"""The texts that the heads learn from. All of them allow commercial use."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from coherence_eval import Document, Log
from coherence_eval.scoring.texts import as_document

PASSAGES = {
    "wikinews": (226, 42),
    "plot-summaries": (178, 33),
    "textbook": (177, 33),
    "onestop": (130, 24),
    "picture-books": (124, 23),
    "novels": (124, 23),
    "programming": (50, 13),
    "guides": (50, 13),
}
"""How many passages each kind of prose gives from its train split, and from dev."""

_MOST_NEWS = 700


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def document(text: str, name: str = "text") -> Document:
    return as_document(name, text, "prose", Log(quiet=True))


def sentences(text: str) -> list[str]:
    return [each.text for each in document(text).sentences]


def prose(data: Path, genre: str, split: str) -> list[Document]:
    found = list(_texts(data, genre, split))
    Random(0).shuffle(found)
    return [replace(document(text, name), source=source) for name, source, text in found]


def _texts(data: Path, genre: str, split: str) -> Iterator[tuple[str, str, str]]:
    if genre == "onestop":
        for number, file in enumerate(sorted((data / "onestop" / "texts").iterdir())):
            if (number % 10 == 0) == (split == "dev"):
                yield file.name, file.name, file.read_text("utf-8-sig").replace("\n", "\n\n")
    elif genre == "wikinews":
        for row in rows(data / "wikinews" / f"{split}.jsonl")[:_MOST_NEWS]:
            yield row["id"], row["id"], row["text"]
    else:
        own = [row for row in rows(data / "prose" / f"{genre}.jsonl") if row["split"] == split]
        for row in own:
            yield row["id"], row.get("source", row["id"]), row["text"]
