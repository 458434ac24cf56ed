"""How each layer is scored against a corpus, and how it is written to files.

A layer gets its own measures, or an export, by a line in these tables.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from coherence_eval import Document, Layer
from coherence_eval_plugins.commands.layers import pdtb_export, relation_measures, shape_measures
from coherence_eval_plugins.commands.layers.measure import Measure


class Export(NamedTuple):
    """`files` gives a document's content for each of `folders`. `count` counts its items."""

    folders: tuple[str, ...]
    suffix: str
    files: Callable[[Document], Sequence[str]]
    count: Callable[[Document], int]


_MEASURES: Mapping[Layer, Callable[[Sequence[Document], Sequence[Document]], list[Measure]]] = {
    "relations": relation_measures.compare,
}

EXPORTS: Mapping[Layer, Export] = {
    "relations": Export(
        ("raw", "gold"), ".txt", pdtb_export.as_pdtb3, lambda each: len(each.relations or ())
    ),
}


def measures(layer: Layer, gold: Sequence[Document], parsed: Sequence[Document]) -> list[Measure]:
    """Compare an annotator's layer with the corpus's, on the same documents."""
    return _MEASURES.get(layer, partial(shape_measures.compare, layer))(gold, parsed)
