"""Train the shipped `role-matrix` model. The card beside it says where to get the corpora.

python scripts/train_role_matrix.py WIKINEWS/train.jsonl ONESTOP/texts GUM OUT.zip
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from coherence_eval import Log
from coherence_eval_plugins.components.readers.gum import GumReader

# More news would outweigh the other genres.
NEWS_TEXTS = 1500

SPEC = """
[corpus]
reader = "table"
path = "texts.jsonl"
id_field = "id"
window = 20

[models.role-matrix]
preset = "lin2011-combined"

[tasks.shuffle]
permutations = 10
relations = "reparsed"
"""


def texts(wikinews: Path, onestop: Path, gum: Path) -> Iterator[tuple[str, str]]:
    for line in wikinews.read_text(encoding="utf-8").split("\n")[:NEWS_TEXTS]:
        row = json.loads(line)
        yield f"wikinews/{row['id']}", row["text"]
    for file in sorted(onestop.glob("*.txt")):
        yield f"onestop/{file.stem}", file.read_text(encoding="utf-8-sig")
    for document in GumReader(path=gum).read(Log()):
        if document.split == "train":
            yield document.id, "\n\n".join(sentence.text for sentence in document.sentences)


def main(wikinews: Path, onestop: Path, gum: Path, out: Path) -> None:
    with TemporaryDirectory() as folder:
        rows = (
            json.dumps({"id": name, "text": text}) for name, text in texts(wikinews, onestop, gum)
        )
        Path(folder, "texts.jsonl").write_text("\n".join(rows))
        Path(folder, "spec.toml").write_text(SPEC)
        command = ["-m", "coherence_eval", "train", Path(folder, "spec.toml"), "--out", out]
        subprocess.run([sys.executable, *command], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
