"""Writing a document out in each order, and making afresh the layers that depend on it."""

from dataclasses import dataclass, replace
from zlib import crc32

from coherence_eval.base.arrays import IntArray
from coherence_eval.base.current import current_work
from coherence_eval.base.errors import PluginError
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import RELATIONS, Layer, LayerType, SpanLayer
from coherence_eval.interfaces.blame import called
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.annotating import annotate_checked


@dataclass(frozen=True)
class Afresh:
    """Takes the `dropped` layers off, and has the `annotators` make the layers `made`.

    If `renames`, each order gets an id of its own, since a plugin may remember its work by id.
    """

    annotators: tuple[Annotator, ...] = ()
    made: frozenset[LayerType] = frozenset()
    dropped: frozenset[Layer] = frozenset()
    renames: bool = False

    def versions(self, document: Document, orders: IntArray) -> list[Document]:
        """Return a document for each order. The original is treated like any other."""
        bare = document.without(self.dropped)
        versions = [bare.select(order) for order in orders.tolist()]
        if self.renames:
            versions = list(map(renamed, versions, orders))
        for annotator in self.annotators:
            versions = annotate_checked(annotator, versions, current_work().log, versions=True)
            for layer in (each for each in self.made if each.name in annotator.provides):
                versions = [_having(layer, each, annotator) for each in versions]
        return versions


def renamed(document: Document, order: IntArray) -> Document:
    return replace(document, id=f"{document.id}@{crc32(order.tobytes()):08x}")


def _having(layer: LayerType, version: Document, annotator: Annotator) -> Document:
    if version.layer(layer.name) is not None:
        return version
    if layer == RELATIONS or not isinstance(layer, SpanLayer):
        raise PluginError(
            f"{called(annotator)} did not parse every order: {version.id} has no {layer.name}"
        )
    current_work().log.warn(f"{called(annotator)} found no {layer.name} in some orders")
    return version.with_layer(layer, ())
