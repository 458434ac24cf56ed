"""Perturbations: damage that no order of the sentences can do."""

from coherence_eval_plugins.components.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.components.perturbations.entities import EntitySwap
from coherence_eval_plugins.components.perturbations.sentences import (
    Deletion,
    Intrusion,
    Repetition,
)
from coherence_eval_plugins.components.perturbations.words import Splice, WordNoise

COMPONENTS: list[type] = [
    ConnectiveSwap,
    Deletion,
    EntitySwap,
    Intrusion,
    Repetition,
    Splice,
    WordNoise,
]
