"""GUM's written documents as paragraphs of sentences, for training and testing splitters."""

import re
from collections.abc import Iterator
from pathlib import Path

WRITTEN = "academic bio essay fiction interview letter news textbook voyage whow".split()


def gum_paragraphs(gum: Path, split: str) -> Iterator[list[list[str]]]:
    listing = (gum / "splits.md").read_text(encoding="utf-8")
    for name in re.findall(r"GUM_\w+", listing.split(f"## {split}\n")[1].split("##")[0]):
        if name.split("_")[1] in WRITTEN:
            content = (gum / "dep" / f"{name}.conllu").read_text(encoding="utf-8")
            parts = (re.findall("^# text = (.*)", p, re.M) for p in content.split("# newpar\n"))
            yield list(filter(None, parts))
