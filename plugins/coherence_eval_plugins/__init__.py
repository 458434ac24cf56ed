"""The built-in components, announced through the same hooks as any other package's."""

import tomllib
from pathlib import Path
from typing import Any

from coherence_eval import hookimpl
from coherence_eval_plugins.components.annotators.bbn import Bbn
from coherence_eval_plugins.components.annotators.discourse_parser import DiscourseParser
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator, SpacyNer
from coherence_eval_plugins.components.extractors.coreference import Coreference
from coherence_eval_plugins.components.extractors.stems import Nouns, StemmedPos
from coherence_eval_plugins.components.featurizers.cnn import Cnn
from coherence_eval_plugins.components.featurizers.ngram import Ngram
from coherence_eval_plugins.components.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.components.perturbations.entities import EntitySwap
from coherence_eval_plugins.components.perturbations.sentences import (
    Deletion,
    Intrusion,
    Repetition,
)
from coherence_eval_plugins.components.perturbations.words import Splice, WordNoise
from coherence_eval_plugins.components.rankers.pairwise import Pairwise
from coherence_eval_plugins.components.rankers.svm import Svm
from coherence_eval_plugins.components.readers.barzilay_lapata import BarzilayLapataReader
from coherence_eval_plugins.components.readers.cohesentia import CohesentiaReader
from coherence_eval_plugins.components.readers.conll2012 import Conll2012Reader
from coherence_eval_plugins.components.readers.conll2016 import Conll2016Reader
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.grids import GridsReader
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.readers.pdtb2 import Pdtb2Reader
from coherence_eval_plugins.components.readers.pdtb3 import Pdtb3Reader
from coherence_eval_plugins.components.readers.table import TableReader
from coherence_eval_plugins.components.readers.text import TextReader
from coherence_eval_plugins.components.roles.discourse import Discourse
from coherence_eval_plugins.components.roles.grammatical import Grammatical
from coherence_eval_plugins.components.scorers.blend import Blend
from coherence_eval_plugins.components.scorers.embedding_cosine import EmbeddingCosine
from coherence_eval_plugins.components.scorers.encoder import Encoder
from coherence_eval_plugins.components.scorers.entity_graph import EntityGraph
from coherence_eval_plugins.components.scorers.language_model import LanguageModel
from coherence_eval_plugins.components.scorers.leak_probe import LeakProbe
from coherence_eval_plugins.components.scorers.relation_ngrams import RelationNgrams
from coherence_eval_plugins.components.scorers.surface import Length, WordOverlap
from coherence_eval_plugins.components.scorers.trained import Trained

__all__: list[str] = []

_FOLDER = Path(__file__).parent


@hookimpl
def coh_eval_components() -> list[type]:
    return [
        BarzilayLapataReader,
        CohesentiaReader,
        Conll2012Reader,
        Conll2016Reader,
        ConlluReader,
        GridsReader,
        GumReader,
        Pdtb2Reader,
        Pdtb3Reader,
        TableReader,
        TextReader,
        Bbn,
        DiscourseParser,
        SpacyAnnotator,
        SpacyNer,
        Coreference,
        Nouns,
        StemmedPos,
        Discourse,
        Grammatical,
        Cnn,
        Ngram,
        Pairwise,
        Svm,
        Blend,
        EmbeddingCosine,
        Encoder,
        EntityGraph,
        LanguageModel,
        LeakProbe,
        Length,
        RelationNgrams,
        Trained,
        WordOverlap,
        ConnectiveSwap,
        Deletion,
        EntitySwap,
        Intrusion,
        Repetition,
        Splice,
        WordNoise,
    ]


@hookimpl
def coh_eval_presets() -> dict[str, Any]:
    return tomllib.loads((_FOLDER / "presets.toml").read_text(encoding="utf-8"))


@hookimpl
def coh_eval_registries() -> list[Path]:
    # A wheel carries the registry inside this package; a checkout keeps it at the top.
    packaged = _FOLDER / "registry.toml"
    return [packaged if packaged.exists() else _FOLDER.parents[1] / "registry.toml"]
