"""The four components of a model over a grid."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from coherence_eval.base.arrays import Arrays, IntArray
from coherence_eval.base.errors import PluginError
from coherence_eval.data.annotations import Entity, Mention
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features
from coherence_eval.data.grid import Grid
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.component import Component


class Extractor(Component):
    """Finds a document's entities."""

    kind = "extractor"

    @abstractmethod
    def extract(self, document: Document) -> Iterable[Entity]:
        """Yield the entities. If the order of the sentences matters, set `depends_on_order`."""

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
        """Return the cell of an entity that has two mentions in one row."""
        return first | second


class Featurizer(Component):
    """Turns a grid into a ranker's input."""

    kind = "featurizer"
    suits_grids = True

    gives: ClassVar[type] = Features
    default_ranker: ClassVar[str] = "svm"

    @abstractmethod
    def featurize(self, grid: Grid, orders: IntArray) -> Any:
        """Return a `gives` with a row for each order. `orders[k, i]` is order k's i-th row."""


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
