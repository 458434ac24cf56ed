"""Featurizers: a grid to a ranker's input."""

from coherence_eval_plugins.components.featurizers.cnn import Cnn
from coherence_eval_plugins.components.featurizers.gaps import Gaps
from coherence_eval_plugins.components.featurizers.ngram import Ngram

COMPONENTS: list[type] = [Cnn, Gaps, Ngram]
