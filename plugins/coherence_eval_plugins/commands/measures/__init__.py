"""How each layer is scored against a corpus. A layer gets measures of its own by a line here."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from coherence_eval import Document, Layer
from coherence_eval_plugins.commands.measures import chains, relations, rhetoric, shapes
from coherence_eval_plugins.commands.measures.measure import Measure

_MEASURES: Mapping[Layer, Callable[[Sequence[Document], Sequence[Document]], list[Measure]]] = {
    "clauses": rhetoric.compare_clauses,
    "coreference": chains.compare,
    "relations": relations.compare,
    "rst": rhetoric.compare_trees,
}


def measures(layer: Layer, gold: Sequence[Document], parsed: Sequence[Document]) -> list[Measure]:
    """Compare an annotator's layer with the corpus's, on the same documents."""
    return _MEASURES.get(layer, partial(shapes.compare, layer))(gold, parsed)
