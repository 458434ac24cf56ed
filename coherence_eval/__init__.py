"""Measure how coherent a text is, and test the models that claim to.

The names in `__all__` are the public interface. Everything in a submodule is private.
"""

from coherence_eval.archive import read_archive, write_archive
from coherence_eval.arrays import Arrays, FloatArray, IntArray, written_order
from coherence_eval.components import (
    Annotator,
    Extractor,
    FeatureScorer,
    Featurizer,
    GridScorer,
    Perturbation,
    Ranker,
    Reader,
    RoleScheme,
    Scorer,
    Task,
)
from coherence_eval.conformance import Check, check_component, conformance_checks
from coherence_eval.curriculum import Curriculum
from coherence_eval.documents import (
    Chain,
    Document,
    Entity,
    Layer,
    Mention,
    Relation,
    Sentence,
    Span,
    check_sentence_count,
)
from coherence_eval.errors import (
    CohEvalError,
    ConformanceError,
    CorpusError,
    FetchError,
    ModelError,
    PluginError,
    ResultsError,
    SpecError,
    TrainingError,
    WorkerError,
    suggest,
)
from coherence_eval.exhibits import Heatmap, Plot, Series, Table
from coherence_eval.experiment import Experiment
from coherence_eval.features import Features, mean_norm, pair_differences
from coherence_eval.grid import Grid
from coherence_eval.hooks import hookimpl
from coherence_eval.log import Log
from coherence_eval.models import Model
from coherence_eval.options import (
    Encoding,
    InputPath,
    ModelKey,
    NameOrFile,
    NameOrFolder,
    PathOrStdin,
)
from coherence_eval.output import write_whole
from coherence_eval.progress import track
from coherence_eval.results import Comparison, Outcome, Results, Score
from coherence_eval.runner import run
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.records import Link, TextScore
from coherence_eval.scoring.texts import score
from coherence_eval.scoring.trained import TrainedModel
from coherence_eval.seen import Seen
from coherence_eval.spec.nested import Perturbations
from coherence_eval.training import Epoch, Ranking, Training

__all__ = [
    "Annotator",
    "Arrays",
    "Chain",
    "Check",
    "CohEvalError",
    "Comparison",
    "ConformanceError",
    "CorpusError",
    "Curriculum",
    "Document",
    "Encoding",
    "Entity",
    "Epoch",
    "Experiment",
    "Extractor",
    "FeatureScorer",
    "Features",
    "Featurizer",
    "FetchError",
    "FloatArray",
    "Grid",
    "GridScorer",
    "Heatmap",
    "InputPath",
    "IntArray",
    "Layer",
    "Link",
    "Log",
    "Mention",
    "Model",
    "ModelError",
    "ModelKey",
    "NameOrFile",
    "NameOrFolder",
    "Outcome",
    "PathOrStdin",
    "Perturbation",
    "Perturbations",
    "Plot",
    "PluginError",
    "Ranker",
    "Ranking",
    "Reader",
    "Relation",
    "Results",
    "ResultsError",
    "RoleScheme",
    "Score",
    "Scorer",
    "Seen",
    "Sentence",
    "Series",
    "Span",
    "SpecError",
    "Table",
    "Task",
    "TextScore",
    "TrainedModel",
    "Training",
    "TrainingError",
    "WorkerError",
    "check_component",
    "check_sentence_count",
    "conformance_checks",
    "hookimpl",
    "load_model",
    "mean_norm",
    "pair_differences",
    "read_archive",
    "run",
    "score",
    "suggest",
    "track",
    "write_archive",
    "write_whole",
    "written_order",
]
