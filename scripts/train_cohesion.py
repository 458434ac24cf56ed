"""Train the shipped `cohesion.zip`, on which the discourse parser and the tree parser stand.

python scripts/train_cohesion.py DATA OUT.zip
"""

import sys
from pathlib import Path

from varied_prose import prose

from coherence_eval import Log
from coherence_eval_plugins.commands.gold import as_raw_text
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.readers.text import TextReader
from coherence_eval_plugins.engines.cohesion.training import train
from coherence_eval_plugins.support.spacy_models import DEFAULT_MODEL, pipeline_versions


def main(data: Path, out: Path) -> None:
    reader, log = TextReader(path=Path("-")), Log(quiet=True)
    documents = [reader.document(name, text, log) for name, text in prose(data, "train")]
    gum = (each for each in GumReader(path=data / "gum").read(log) if each.split == "train")
    documents += (as_raw_text(each.without(each.layers)) for each in gum)
    train(documents, DEFAULT_MODEL).save(out, pipeline_versions(DEFAULT_MODEL))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
