"""Extractors: a document's entities."""

from coherence_eval_plugins.components.extractors.coreference import Coreference
from coherence_eval_plugins.components.extractors.similar_words import SimilarWords
from coherence_eval_plugins.components.extractors.stems import Nouns, StemmedPos

COMPONENTS: list[type] = [Coreference, Nouns, SimilarWords, StemmedPos]
