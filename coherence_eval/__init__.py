"""Measure how coherent a text is, and test the models that claim to.

The names in `__all__`, here and in the modules of `integrations`, are the public interface.
Everything else in a submodule is private.
"""

from coherence_eval.api.notebook import show_in_notebooks as _show_in_notebooks
from coherence_eval.api.running import run, train
from coherence_eval.base.archive import read_archive, write_archive
from coherence_eval.base.arrays import Arrays, FloatArray, IntArray, written_order
from coherence_eval.base.current import current_work
from coherence_eval.base.errors import (
    CohEvalError,
    ConformanceError,
    CorpusError,
    FetchError,
    ModelError,
    NoScore,
    PluginError,
    ResultsError,
    SpecError,
    TrainingError,
    WorkerError,
    suggest,
)
from coherence_eval.base.log import Log
from coherence_eval.base.output import write_whole
from coherence_eval.base.progress import track
from coherence_eval.cli.toolkit import OpenSpec, Toolkit
from coherence_eval.conformance import Check, check_component, conformance_checks
from coherence_eval.data.annotations import Chain, Entity, Mark, Mention, Relation, Span
from coherence_eval.data.assessment import Assessment, PartScore, Weakness
from coherence_eval.data.characters import word_offsets
from coherence_eval.data.documents import Document, Sentence, check_sentence_count
from coherence_eval.data.exhibits import Heatmap, Plot, Series, Table
from coherence_eval.data.features import Features, Transition, mean_norm, pair_differences
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import (
    CORE_LAYERS,
    PARAGRAPHS,
    ColumnLayer,
    Layer,
    LayerType,
    MarkLayer,
)
from coherence_eval.data.results import Comparison, Outcome, Results, Score
from coherence_eval.data.seen import Seen
from coherence_eval.data.text_score import Finding, Link, TextScore, TextScores
from coherence_eval.data.training import Epoch, Ranking, Training
from coherence_eval.data.written import BLOCKS, ENDS, STARTS, Block, blocks, places
from coherence_eval.evaluation import (
    Bootstrap,
    Difference,
    Estimate,
    Matchup,
    Metric,
    Split,
    Tally,
    count_shuffles,
    cross_validation,
    draw_orders,
    has_own_splits,
    held_out,
    paired_test,
    seeded_order,
    verdicts,
)
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.experiment import Experiment
from coherence_eval.interfaces.grid_parts import Extractor, Featurizer, Ranker, RoleScheme
from coherence_eval.interfaces.hooks import hookimpl
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.options import (
    Encoding,
    InputPath,
    ModelKey,
    NameOrFile,
    NameOrFolder,
    PathOrStdin,
)
from coherence_eval.interfaces.perturbation import Curriculum, Perturbation
from coherence_eval.interfaces.scorers import FeatureScorer, GridScorer, Scorer
from coherence_eval.interfaces.sources import Annotator, Reader
from coherence_eval.interfaces.task import Task
from coherence_eval.interfaces.texts import Reading, TextsReader
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.texts import score
from coherence_eval.scoring.trained import TrainedModel
from coherence_eval.spec.nested import Perturbations
from coherence_eval.work.checkpoints import Checkpoint

__all__ = [
    "BLOCKS",
    "CORE_LAYERS",
    "ENDS",
    "PARAGRAPHS",
    "STARTS",
    "Annotator",
    "Arrays",
    "Assessment",
    "Block",
    "Bootstrap",
    "Chain",
    "Check",
    "Checkpoint",
    "CohEvalError",
    "ColumnLayer",
    "Comparison",
    "Component",
    "ConformanceError",
    "CorpusError",
    "Curriculum",
    "Difference",
    "Document",
    "Encoding",
    "Entity",
    "Epoch",
    "Estimate",
    "Experiment",
    "Extractor",
    "FeatureScorer",
    "Features",
    "Featurizer",
    "FetchError",
    "Finding",
    "FloatArray",
    "Grid",
    "GridScorer",
    "Heatmap",
    "InputPath",
    "IntArray",
    "Layer",
    "LayerType",
    "Link",
    "Log",
    "Mark",
    "MarkLayer",
    "Matchup",
    "Mention",
    "Metric",
    "Model",
    "ModelError",
    "ModelKey",
    "NameOrFile",
    "NameOrFolder",
    "NoScore",
    "OpenSpec",
    "Outcome",
    "PartScore",
    "PathOrStdin",
    "Perturbation",
    "Perturbations",
    "Plot",
    "PluginError",
    "Ranker",
    "Ranking",
    "Reader",
    "Reading",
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
    "Split",
    "Table",
    "Tally",
    "Task",
    "TextScore",
    "TextScores",
    "TextsReader",
    "Toolkit",
    "TrainedModel",
    "Training",
    "TrainingError",
    "Transition",
    "Weakness",
    "WorkerError",
    "blamed",
    "blocks",
    "check_component",
    "check_sentence_count",
    "conformance_checks",
    "count_shuffles",
    "cross_validation",
    "current_work",
    "draw_orders",
    "has_own_splits",
    "held_out",
    "hookimpl",
    "load_model",
    "mean_norm",
    "pair_differences",
    "paired_test",
    "places",
    "read_archive",
    "run",
    "score",
    "seeded_order",
    "suggest",
    "track",
    "train",
    "verdicts",
    "word_offsets",
    "write_archive",
    "write_whole",
    "written_order",
]

_show_in_notebooks()
