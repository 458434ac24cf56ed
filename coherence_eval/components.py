"""The interfaces that plugins implement: one base class for each kind of component."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from coherence_eval.arrays import Arrays, FloatArray, IntArray
from coherence_eval.curriculum import Curriculum
from coherence_eval.documents import Document, Entity, Layer, Mention, Sentence
from coherence_eval.errors import PluginError
from coherence_eval.exhibits import Exhibit
from coherence_eval.features import Features
from coherence_eval.grid import Grid
from coherence_eval.log import Log
from coherence_eval.options import ModelKey
from coherence_eval.records import Protocol
from coherence_eval.results import Row
from coherence_eval.scoring.records import Link
from coherence_eval.training import Epoch, Ranking, Training

if TYPE_CHECKING:
    from coherence_eval.experiment import Experiment
    from coherence_eval.models import Model


class Component(BaseModel, ABC):
    """A frozen pydantic model: its fields are its options, and its docstring is its help.

    `name` is what a spec calls it. `needs` lists the layers that it reads, and `made_for` is
    the code of the one language that it suits, if any. Those two may be properties.
    `suits_grids` says whether it can serve a corpus that has ready grids and no text.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str]
    name: ClassVar[str]
    needs: ClassVar[Set[Layer]] = frozenset()
    made_for: ClassVar[str | None] = None
    suits_grids: ClassVar[bool] = False

    def check(self) -> None:
        """Raise a `CohEvalError` if something that this needs is not installed.

        It is called before the work starts, and only if the run uses this component.
        """

    def versions(self) -> dict[str, str]:
        """Return the versions of models or libraries that the results depend on, by name."""
        return {}

    def has_seen(self, document: Document) -> bool:
        """Say whether this came trained on the document. Results warn if it is tested on."""
        return False


class Reader(Component):
    """Turns files into documents."""

    kind = "reader"

    provides: ClassVar[Set[Layer]] = frozenset()
    """Every layer that its documents can have. A single document may have fewer."""

    @abstractmethod
    def read(self, log: Log) -> Iterable[Document]:
        """Yield documents in a fixed order. Raise `CorpusError` with the file and the line."""


class Annotator(Component):
    """Adds layers that a document lacks."""

    kind = "annotator"

    provides: ClassVar[Set[Layer]]
    automatic: ClassVar[bool] = False
    """Whether it serves specs that do not name it. Installing a plugin should change no result."""

    @abstractmethod
    def annotate(self, documents: Sequence[Document], log: Log) -> Iterable[Document]:
        """Yield each document with the missing layers added, and its own layers untouched.

        A sentence's tags and dependencies must not depend on its neighbours.
        """

    def follows(self, document: Document) -> Sequence[float] | None:
        """Return, if it can, each later sentence's chance of having been written where it is."""
        return None

    def learn(self, documents: Sequence[Document], out: Path) -> None:
        """Train on documents that have the layers it provides, and write its weights to `out`."""
        raise PluginError(f"the annotator {self.name!r} cannot be trained")


class Extractor(Component):
    """Finds a document's entities."""

    kind = "extractor"

    @abstractmethod
    def extract(self, document: Document) -> Iterable[Entity]:
        """Yield the entities. Which they are must not depend on the order of the sentences."""

    def trim(self, grid: Grid) -> Grid:
        """Return a ready grid without the entities that this would not have yielded."""
        return grid


class RoleScheme(Component):
    """Gives each mention its roles."""

    kind = "roles"

    @abstractmethod
    def assign(self, document: Document, mentions: Sequence[Mention]) -> Iterable[frozenset[str]]:
        """Yield a set of roles, which may be empty, for each mention."""

    def merge(self, first: frozenset[str], second: frozenset[str]) -> frozenset[str]:
        """Return the cell of an entity that has two mentions in one sentence."""
        return first | second


class Featurizer(Component):
    """Turns a grid into a ranker's input."""

    kind = "featurizer"
    suits_grids = True

    gives: ClassVar[type] = Features
    default_ranker: ClassVar[str] = "svm"

    @abstractmethod
    def featurize(self, grid: Grid, orders: IntArray) -> Any:
        """Return a `gives` with a row for each order. `orders[k, i]` is order k's i-th sentence."""


class Ranker(Component):
    """Learns from (better, worse) pairs."""

    kind = "ranker"
    suits_grids = True

    takes: ClassVar[type] = Features

    @abstractmethod
    def fit(self, training: Training[Any]) -> Ranking[Any]:
        """Return a trained ranking. The same training, with its seed, must give the same one."""

    def save(self, ranking: Any) -> Arrays:
        """Return what `load` needs to restore one of its rankings, for a model file."""
        raise PluginError(f"the ranker {self.name!r} has no `save`")

    def load(self, arrays: Arrays) -> Ranking[Any]:
        """Restore a ranking. Raise `KeyError` or `ValueError` if the arrays are damaged."""
        raise PluginError(f"the ranker {self.name!r} has no `load`")


class Scorer(Component):
    """A whole model that needs no grid."""

    kind = "scorer"

    reparses: ClassVar[bool] = False
    """Whether it parses each order itself, so that its figures are `reparsed` in any task."""

    @abstractmethod
    def score(self, document: Document, orders: IntArray) -> FloatArray:
        """Return a score for each order of the document. Higher is more coherent."""

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        """Work ahead on what `score` will get, where batches are faster. It changes no score.

        The documents may still lack the layers that annotators add.
        """

    def links(self, document: Document) -> Sequence[Link] | None:
        """Explain the score link by link, if it has its own way to. `weak` is filled in later."""
        return None

    def learn(self, curriculum: Curriculum, out: Path) -> Iterable[Epoch]:
        """Tune on texts and their damage, yield reports, and write the result to `out`."""
        raise PluginError(f"the scorer {self.name!r} cannot be tuned")


class GridScorer(Component):
    """A scorer that reads a grid. Its model may name another extractor and other roles."""

    kind = "scorer"
    suits_grids = True

    default_extractor: ClassVar[str] = "nouns"
    default_roles: ClassVar[str] = "grammatical"

    @abstractmethod
    def score(self, grid: Grid, orders: IntArray) -> FloatArray:
        """Return a score for each order of the grid's rows. Higher is more coherent."""


class FeatureScorer(Component):
    """A scorer that learns: it gives a ranker features of the document itself, with no grid."""

    kind = "scorer"

    gives: ClassVar[type] = Features
    default_ranker: ClassVar[str] = "svm"

    @abstractmethod
    def featurize(self, document: Document, orders: IntArray) -> Any:
        """Return a `gives` with a row for each order."""


class Perturbation(Component):
    """Damages a text in a way that no order of its sentences can."""

    kind = "perturbation"

    @abstractmethod
    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        """Return the damaged text's sentences, or None if the document offers no way to do it.

        `others` are texts to borrow from, and may include this one. Only the words and spaces of
        the sentences count: they are annotated afresh. All chance must come from `random`.
        """


class Task(Component):
    """An experiment over any models."""

    kind = "task"
    suits_grids = True

    defining_options: ClassVar[tuple[str, ...]] = ()
    """The options that make it another test, so that a published figure must share them."""

    beside: ClassVar[tuple[str, ...]] = ()
    """The scorers that it always runs beside the spec's models."""

    writes_texts: ClassVar[bool] = False
    """Whether it makes new texts, for which `Experiment.annotate` must supply every layer."""

    models: tuple[ModelKey, ...] = Field(
        default=(), description="The models that it runs. Default: all of the spec's."
    )
    relations: Protocol | None = Field(
        default=None,
        description="'retained' moves the corpus's relations with their sentences; 'reparsed' "
        "has an annotator parse each order. Default: retained where the corpus has relations.",
    )

    @property
    def perturbations_used(self) -> Sequence[Perturbation]:
        return ()

    def objection_to(self, model: "Model") -> str | None:
        """Say why it cannot run this model, so that the spec is refused before any work."""
        return None

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        """Say in a line what would be done, or raise `CorpusError` if it cannot be done.

        It is called before any annotation or training.
        """
        return f"{len(documents):,} documents"

    @abstractmethod
    def run(self, experiment: "Experiment") -> Iterable[Row | Exhibit]:
        """Yield scores, comparisons and outcomes, and tables and plots for the report."""

    def training(self, experiment: "Experiment", model: str) -> Training[Any]:
        """Return the pairs from which `coh-eval train` teaches the model with this key."""
        raise PluginError(f"the task {self.name!r} gives no pairs to train on")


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
