"""All that the parser has learnt, and its file."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from coherence_eval import ModelError, Seen, read_archive, write_archive
from coherence_eval_plugins.engines.parsing.classifier import Classifier
from coherence_eval_plugins.engines.parsing.connectives import Lexicon

NONE, WITHIN, ACROSS, NEXT = "none", "within", "across", "next"

# The features' names belong to the format: weights of this version need this version's features.
_FORMAT, _VERSION = "coh-eval parser", 1
_CLASSIFIERS = ("use", "sense", "link", "link_sense", "follows")


@dataclass(frozen=True, kw_only=True)
class Weights:
    """`use` says if a candidate is a connective, and where its Arg1 is; `sense` gives its sense.

    `link` gives the class of the relation between two neighbours, and `link_sense` its sense.
    `follows` says whether the one sentence was written to follow the other at all.
    """

    lexicon: Lexicon
    use: Classifier
    sense: Classifier
    link: Classifier
    link_sense: Classifier
    follows: Classifier
    seen: Seen
    checksum: str = ""

    def save(self, path: Path, versions: dict[str, str]) -> None:
        arrays = {"lexicon": np.array(self.lexicon.names, dtype=np.str_), "seen": self.seen.marks}
        for name in _CLASSIFIERS:
            arrays |= getattr(self, name).arrays(name)
        write_archive(path, _FORMAT, _VERSION, {"versions": versions}, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        _, arrays = read_archive(path, _FORMAT, _VERSION)
        try:
            return cls(
                lexicon=Lexicon(arrays["lexicon"].tolist()),
                seen=Seen(arrays["seen"]),
                checksum=hashlib.sha256(path.read_bytes()).hexdigest()[:12],
                **{name: Classifier.from_arrays(arrays, name) for name in _CLASSIFIERS},
            )
        except (KeyError, ValueError) as error:
            raise ModelError(f"{path} is damaged ({error})") from error
