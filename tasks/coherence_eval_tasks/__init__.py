"""The built-in tasks, announced through the same hook as any other package's."""

from pathlib import Path

from coherence_eval import hookimpl
from coherence_eval_tasks.analysis import Analysis
from coherence_eval_tasks.damage import Damage
from coherence_eval_tasks.genre_transfer import GenreTransfer
from coherence_eval_tasks.insertion import Insertion
from coherence_eval_tasks.learning_curve import LearningCurve
from coherence_eval_tasks.preferences import Preferences
from coherence_eval_tasks.ratings import Ratings
from coherence_eval_tasks.relation_density import RelationDensity
from coherence_eval_tasks.shuffle import Shuffle

__all__: list[str] = []


@hookimpl
def coh_eval_components() -> list[type]:
    return [
        Analysis,
        Damage,
        GenreTransfer,
        Insertion,
        LearningCurve,
        Preferences,
        Ratings,
        RelationDensity,
        Shuffle,
    ]


@hookimpl
def coh_eval_usual_task() -> dict[str, object]:
    return {"name": "shuffle", "folds": 2}


@hookimpl
def coh_eval_suites() -> list[Path]:
    return [
        Path(__file__).with_name("suites") / f"{name}.toml"
        for name in ("ratings", "order", "faults")
    ]
