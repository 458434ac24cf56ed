"""Rankers: they learn from pairs."""

from coherence_eval_plugins.components.rankers.pairwise import Pairwise, TreePairwise
from coherence_eval_plugins.components.rankers.probe_weights import ProbeWeights
from coherence_eval_plugins.components.rankers.svm import Svm

COMPONENTS: list[type] = [Pairwise, ProbeWeights, Svm, TreePairwise]
