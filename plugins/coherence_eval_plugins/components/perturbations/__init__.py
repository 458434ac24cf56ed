"""Perturbations: damage that no order of the sentences can do."""

from coherence_eval_plugins.components.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.components.perturbations.entities import EntitySwap
from coherence_eval_plugins.components.perturbations.padding import Filler, Restatement
from coherence_eval_plugins.components.perturbations.paragraphs import ParagraphShuffle
from coherence_eval_plugins.components.perturbations.references import LostAntecedent, NameChange
from coherence_eval_plugins.components.perturbations.sentences import (
    Deletion,
    Intrusion,
    Repetition,
)
from coherence_eval_plugins.components.perturbations.topics import SecondHalf, TopicDrift
from coherence_eval_plugins.components.perturbations.words import Splice, WordNoise

COMPONENTS: list[type] = [
    ConnectiveSwap,
    Deletion,
    EntitySwap,
    Filler,
    Intrusion,
    LostAntecedent,
    NameChange,
    ParagraphShuffle,
    Repetition,
    Restatement,
    SecondHalf,
    Splice,
    TopicDrift,
    WordNoise,
]
