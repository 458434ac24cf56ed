"""The built-in components, announced through the same hooks as any other package's."""

import tomllib
from pathlib import Path
from typing import Any

from coherence_eval import hookimpl
from coherence_eval_plugins.annotators.bbn import Bbn
from coherence_eval_plugins.annotators.discourse_parser import DiscourseParser
from coherence_eval_plugins.annotators.spacy import SpacyAnnotator, SpacyNer
from coherence_eval_plugins.extractors.coreference import Coreference
from coherence_eval_plugins.extractors.stems import Nouns, StemmedPos
from coherence_eval_plugins.featurizers.cnn import Cnn
from coherence_eval_plugins.featurizers.ngram import Ngram
from coherence_eval_plugins.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.perturbations.entities import EntitySwap
from coherence_eval_plugins.perturbations.sentences import Deletion, Intrusion, Repetition
from coherence_eval_plugins.perturbations.words import Splice, WordNoise
from coherence_eval_plugins.rankers.pairwise import Pairwise
from coherence_eval_plugins.rankers.svm import Svm
from coherence_eval_plugins.readers.barzilay_lapata import BarzilayLapataReader
from coherence_eval_plugins.readers.cohesentia import CohesentiaReader
from coherence_eval_plugins.readers.conll2012 import Conll2012Reader
from coherence_eval_plugins.readers.conll2016 import Conll2016Reader
from coherence_eval_plugins.readers.conllu import ConlluReader
from coherence_eval_plugins.readers.grids import GridsReader
from coherence_eval_plugins.readers.gum import GumReader
from coherence_eval_plugins.readers.pdtb2 import Pdtb2Reader
from coherence_eval_plugins.readers.pdtb3 import Pdtb3Reader
from coherence_eval_plugins.readers.table import TableReader
from coherence_eval_plugins.readers.text import TextReader
from coherence_eval_plugins.roles.discourse import Discourse
from coherence_eval_plugins.roles.grammatical import Grammatical
from coherence_eval_plugins.scorers.blend import Blend
from coherence_eval_plugins.scorers.embedding_cosine import EmbeddingCosine
from coherence_eval_plugins.scorers.encoder import Encoder
from coherence_eval_plugins.scorers.entity_graph import EntityGraph
from coherence_eval_plugins.scorers.language_model import LanguageModel
from coherence_eval_plugins.scorers.leak_probe import LeakProbe
from coherence_eval_plugins.scorers.relation_ngrams import RelationNgrams
from coherence_eval_plugins.scorers.surface import Length, WordOverlap
from coherence_eval_plugins.scorers.trained import Trained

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
