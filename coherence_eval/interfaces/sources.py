"""The components that documents and their layers come from."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, ClassVar

from coherence_eval.base.errors import PluginError
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document, Layer
from coherence_eval.interfaces.component import Component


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

    gives_gold: ClassVar[bool] = False
    """Whether it copies what people annotated on the original, and so cannot read other orders."""

    former_defaults: ClassVar[Mapping[str, Any]] = {}
    """The values of newer options for a model file that was made before there were such options."""

    @abstractmethod
    def annotate(self, documents: Sequence[Document], log: Log) -> Iterable[Document]:
        """Yield each document with the missing layers added, and its own layers untouched.

        A layer that depends on the order is made afresh for each order. If another layer of one
        sentence depends on where the others stand, set `depends_on_order`.
        """

    def follows(self, document: Document) -> Sequence[float] | None:
        """Return, if it can, each later sentence's probability of belonging where it is."""
        return None

    def learn(self, documents: Sequence[Document], out: Path) -> None:
        """Train on documents that have the layers it provides, and write its weights to `out`."""
        raise PluginError(f"the annotator {self.name!r} cannot be trained")
