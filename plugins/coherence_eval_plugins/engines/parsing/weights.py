"""All that the parser has learnt, and its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from coherence_eval import Arrays, ModelError, Seen, read_archive, write_archive
from coherence_eval_plugins.engines.annotating.network import Network
from coherence_eval_plugins.engines.annotating.weights import checksum_of
from coherence_eval_plugins.engines.parsing.classifier import Classifier
from coherence_eval_plugins.engines.parsing.connectives import Lexicon
from coherence_eval_plugins.engines.parsing.first_linker import FirstLinker
from coherence_eval_plugins.engines.parsing.language import Compression, states_of
from coherence_eval_plugins.engines.parsing.linker import NetworkLinker
from coherence_eval_plugins.engines.parsing.links import Linker

# The features' names belong to the format: weights of a version need that version's features.
_FORMAT, _VERSION = "coh-eval parser", 2
LINKS, LANGUAGE = "links", "language"


@dataclass(frozen=True, kw_only=True, eq=False)
class Weights:
    """`use` says if a candidate is a connective, and where its Arg1 is; `sense` gives its sense.

    A linker gives the relation between neighbours. `with_language` reads a language model too.
    """

    lexicon: Lexicon
    use: Classifier
    sense: Classifier
    linker: Linker
    with_language: Linker | None
    seen: Seen
    checksum: str

    @classmethod
    def load(cls, path: Path) -> Self:
        manifest, arrays = read_archive(path, _FORMAT, _VERSION)
        is_first = manifest["schema_version"] == 1
        try:
            return cls(
                lexicon=Lexicon(arrays["lexicon"].tolist()),
                use=Classifier.from_arrays(arrays, "use"),
                sense=Classifier.from_arrays(arrays, "sense"),
                linker=FirstLinker(arrays) if is_first else _linker(arrays),
                with_language=_with_language(arrays) if f"{LANGUAGE}.axes" in arrays else None,
                seen=Seen(arrays["seen"]),
                checksum=checksum_of(path),
            )
        except (KeyError, ValueError) as error:
            raise ModelError(f"{path} is damaged ({error})") from error


def _linker(arrays: Arrays) -> Linker:
    return NetworkLinker(Network.from_arrays(arrays, LINKS))


def _with_language(arrays: Arrays) -> Linker:
    compression = Compression(*(arrays[f"{LANGUAGE}.{name}"] for name in Compression._fields))
    network = Network.from_arrays(arrays, LANGUAGE)
    return NetworkLinker(network, lambda text: compression.of_pairs(states_of(text)))


def save(path: Path, arrays: Arrays, versions: Mapping[str, str]) -> None:
    write_archive(path, _FORMAT, _VERSION, {"versions": versions}, arrays)
