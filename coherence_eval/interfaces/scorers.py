"""The components that are whole models."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from coherence_eval.base.arrays import FloatArray, IntArray
from coherence_eval.base.errors import NoScore, PluginError
from coherence_eval.data.assessment import Assessment
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features
from coherence_eval.data.grid import Grid
from coherence_eval.data.text_score import Link
from coherence_eval.data.training import Epoch, Ranking
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.perturbation import Curriculum


class Scorer(Component):
    """A whole model that needs no grid."""

    kind = "scorer"

    reparses: ClassVar[bool] = False
    """Whether it parses each order itself, so that its figures are `reparsed` in any task."""

    @abstractmethod
    def score(self, document: Document, orders: IntArray) -> FloatArray:
        """Return a score for each order of the document. Higher is more coherent."""

    def score_many(
        self, documents: Sequence[Document], orders: Sequence[IntArray]
    ) -> Sequence[FloatArray | NoScore]:
        """Return what `score` returns, or the `NoScore` that it raises, for each document.

        Override it where batches are faster.
        """
        scores: list[FloatArray | NoScore] = []
        for document, own in zip(documents, orders, strict=True):
            with blamed(self, document):
                try:
                    scores.append(self.score(document, own))
                except NoScore as refusal:
                    scores.append(refusal)
        return scores

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        """Work ahead on what `score` will get, where batches are faster. It changes no score.

        The documents may still lack the layers that annotators add.
        """

    def links(self, document: Document) -> Sequence[Link] | None:
        """Explain the score link by link, if it has its own way to. `weak` is filled in later.

        With None, the links are measured by scoring pairs of sentences. An empty list spares that.
        """
        return None

    def assess(self, document: Document) -> Assessment | None:
        """Return the aspects and faults of a document as it is written, if it can tell them."""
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

    def assess(self, document: Document, ranking: Ranking[Any]) -> Assessment | None:
        """As `Scorer.assess`, under what its ranker has learned."""
        return None
