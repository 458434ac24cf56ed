"""Train the shipped `role-matrix-2`. The card beside it says where to get the corpora.

python scripts/train_role_matrix_2.py DATA OUT.zip
"""

import json
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from varied_prose import prose

from coherence_eval import Document, Log
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.readers.text import TextReader

LENGTHS = (4, 6, 6, 8, 12, 20)
# The dev passages give the percentiles. No kind of text may outweigh the others.
PASSAGES = {"gum": 800, "wikinews": 800}
OF_OTHER_KINDS, DEV_SHARE = 150, 0.15

SPEC = """
[corpus]
reader = "table"
path = "passages.jsonl"
id_field = "id"

[models.role-matrix-2]
preset = "roles-and-links"

[tasks.shuffle]
permutations = 6
relations = "reparsed"
"""


def documents(data: Path, split: str) -> Iterator[tuple[str, Document]]:
    reader, log = TextReader(path=Path("-")), Log(quiet=True)
    for name, text in prose(data, split):
        yield name.partition("/")[0], reader.document(name, text, log)
    yield from (("gum", d) for d in GumReader(path=data / "gum").read(log) if d.split == split)


def passages(data: Path, split: str) -> Iterator[dict[str, str]]:
    generator, by_kind = random.Random(0), defaultdict(list)
    for kind, document in documents(data, split):
        start = 0
        while start + min(LENGTHS) <= len(document):
            end = start + generator.choice(LENGTHS)
            text = "\n\n".join(each.text for each in document.sentences[start:end])
            by_kind[kind].append({"id": f"{document.id}/{start}", "text": text, "split": split})
            start = end
    for kind, own in by_kind.items():
        wanted = PASSAGES.get(kind, OF_OTHER_KINDS) * (DEV_SHARE if split == "dev" else 1)
        yield from generator.sample(own, min(len(own), int(wanted)))


def main(data: Path, out: Path) -> None:
    with TemporaryDirectory() as folder:
        rows = (json.dumps(row) for split in ("train", "dev") for row in passages(data, split))
        Path(folder, "passages.jsonl").write_text("\n".join(rows))
        Path(folder, "spec.toml").write_text(SPEC)
        command = ["-m", "coherence_eval", "train", Path(folder, "spec.toml"), "--out", out]
        subprocess.run([sys.executable, *command], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
