"""Annotators: they add the layers that a corpus lacks."""

from coherence_eval_plugins.components.annotators.bbn import Bbn
from coherence_eval_plugins.components.annotators.coreference_resolver import CoreferenceResolver
from coherence_eval_plugins.components.annotators.discourse_parser import DiscourseParser
from coherence_eval_plugins.components.annotators.rhetoric import ClauseSplitter, RstParser
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator, SpacyLemmas, SpacyNer

COMPONENTS: list[type] = [
    Bbn,
    ClauseSplitter,
    CoreferenceResolver,
    DiscourseParser,
    RstParser,
    SpacyAnnotator,
    SpacyLemmas,
    SpacyNer,
]
