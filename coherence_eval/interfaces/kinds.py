"""The kinds of component, in the order of their use."""

from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Extractor, Featurizer, Ranker, RoleScheme
from coherence_eval.interfaces.perturbation import Perturbation
from coherence_eval.interfaces.scorers import FeatureScorer, GridScorer, Scorer
from coherence_eval.interfaces.sources import Annotator, Reader
from coherence_eval.interfaces.task import Task

KINDS: tuple[type[Component], ...] = (
    Reader,
    Annotator,
    Extractor,
    RoleScheme,
    Featurizer,
    Ranker,
    Scorer,
    GridScorer,
    FeatureScorer,
    Perturbation,
    Task,
)
