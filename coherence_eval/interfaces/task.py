"""The component that runs an experiment."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from pydantic import Field

from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log
from coherence_eval.base.records import Protocol
from coherence_eval.data.documents import Document
from coherence_eval.data.exhibits import Exhibit
from coherence_eval.data.matchup import Matchup
from coherence_eval.data.metrics import Metric, TaskSummary
from coherence_eval.data.results import Outcome, Row
from coherence_eval.data.training import Training
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.experiment import Experiment
from coherence_eval.interfaces.model import Model
from coherence_eval.interfaces.options import ModelKey
from coherence_eval.interfaces.perturbation import Perturbation


class Task(Component):
    """An experiment over any models."""

    kind = "task"
    suits_grids = True

    # These two have no value here, since a task that declares neither may have such an option.
    version: ClassVar[int]
    """Raise it with each change that moves a figure. Results record it. Default: 1."""

    metrics: ClassVar[Sequence[Metric]]
    """The kinds of figure that it reports, the main one first. Reports explain them from this."""

    defining_options: ClassVar[tuple[str, ...]] = ()
    """The options that make it another test, so that a published figure must share them."""

    beside: ClassVar[tuple[str, ...]] = ()
    """The scorers that it always runs beside the spec's models."""

    writes_texts: ClassVar[bool] = False
    """Whether it makes new texts, for which `Experiment.annotate` must supply every layer."""

    reorders: ClassVar[bool] = True
    """Whether it moves sentences. If so, it gets no layer of the written order, as paragraphs."""

    takes_unscored: ClassVar[bool] = False
    """Whether a text to which a scorer gives no score may reach it as NaN, and not end the run."""

    transfers: ClassVar[bool] = False
    """Whether it honours `train_corpus`, by training on the split `train` and scoring `test`."""

    models: tuple[ModelKey, ...] = Field(
        default=(), description="The models that it runs. Default: all of the spec's."
    )
    corpus: str | None = Field(
        default=None, description="The key in `[corpora]` of its corpus. Default: `[corpus]`."
    )
    train_corpus: str | None = Field(
        default=None,
        description="The key of another corpus to learn from. Models are then tested on all of "
        "the task's own corpus.",
    )
    relations: Protocol | None = Field(
        default=None,
        description="'retained' moves the corpus's relations, and its other layers that depend on "
        "the order, with their sentences; 'reparsed' has annotators make them afresh for each "
        "order. Default: retained where the corpus has relations.",
    )

    @property
    def perturbations_used(self) -> Sequence[Perturbation]:
        return ()

    def objection_to(self, model: Model) -> str | None:
        """Say why it cannot run this model, so that the spec is refused before any work."""
        return None

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        """Say in a line what would be done, or raise `CorpusError` if it cannot be done.

        It is called before any annotation or training.
        """
        return f"{len(documents):,} documents"

    @abstractmethod
    def run(self, experiment: Experiment) -> Iterable[Row | Exhibit]:
        """Yield scores, comparisons and outcomes, and tables and plots for the report."""

    def training(self, experiment: Experiment, model: str) -> Training[Any]:
        """Return the pairs from which `coh-eval train` teaches the model with this key."""
        raise PluginError(f"the task {self.name!r} gives no pairs to train on")

    def matchups(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> Iterable[Matchup]:
        """Rebuild the texts behind the `scores` of each of these outcomes, for `errors`."""
        raise PluginError(f"the task {self.name!r} cannot rebuild its pairs")

    def training_behind(self, experiment: Experiment, outcome: Outcome) -> Training[Any] | None:
        """Return what the outcome's model had learned from, so that `errors` can say why."""
        return None


def summarise(task: Task) -> TaskSummary:
    """Return what results record of a task."""
    version, metrics = getattr(type(task), "version", 1), getattr(type(task), "metrics", ())
    return TaskSummary(
        name=task.name,
        version=version if isinstance(version, int) else 1,
        metrics=[each for each in metrics if isinstance(each, Metric)]
        if isinstance(metrics, Sequence)
        else [],
    )
