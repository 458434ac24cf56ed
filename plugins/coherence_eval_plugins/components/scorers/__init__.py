"""Scorers: whole models that need no grid."""

from coherence_eval_plugins.components.scorers.blend import Blend
from coherence_eval_plugins.components.scorers.embedding_cosine import EmbeddingCosine
from coherence_eval_plugins.components.scorers.encoder import Encoder
from coherence_eval_plugins.components.scorers.entity_graph import EntityGraph
from coherence_eval_plugins.components.scorers.judge import Judge
from coherence_eval_plugins.components.scorers.language_model import LanguageModel
from coherence_eval_plugins.components.scorers.layer_probe import LayerProbe
from coherence_eval_plugins.components.scorers.leak_probe import LeakProbe
from coherence_eval_plugins.components.scorers.probe import Probe, ProbeMeasures
from coherence_eval_plugins.components.scorers.relation_ngrams import RelationNgrams
from coherence_eval_plugins.components.scorers.relation_strength import RelationStrength
from coherence_eval_plugins.components.scorers.surface import Length, WordOverlap
from coherence_eval_plugins.components.scorers.thorough import Thorough
from coherence_eval_plugins.components.scorers.trained import Trained
from coherence_eval_plugins.components.scorers.tree_network import TreeNetwork

COMPONENTS: list[type] = [
    Blend,
    EmbeddingCosine,
    Encoder,
    EntityGraph,
    Judge,
    LanguageModel,
    LayerProbe,
    LeakProbe,
    Length,
    Probe,
    ProbeMeasures,
    RelationNgrams,
    RelationStrength,
    Thorough,
    Trained,
    TreeNetwork,
    WordOverlap,
]
