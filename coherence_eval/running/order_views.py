"""What each kind of component makes of one order of a document, in a form that can be compared."""

from collections.abc import Callable, Set
from typing import Any

import numpy as np

from coherence_eval.base.arrays import IntArray, written_order
from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features
from coherence_eval.data.layers import COREFERENCE, Layer
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.models.annotating import annotate_checked
from coherence_eval.models.assembled import Part
from coherence_eval.models.grid_maker import GridMaker

View = Callable[[Document, IntArray], Any]

_ROUNDING = 1e-4  # Of single precision, in batches of another size.


def layers(annotator: Annotator, names: Set[Layer], document: Document, order: IntArray) -> Any:
    bare = document.without(annotator.provides)
    moved = annotate_checked(annotator, [bare], Log(quiet=True))[0].select(order)
    # Names stay out of most views: one may hold the document's id, and mean nothing by it.
    chains = moved.chains and sorted(each.mentions for each in moved.chains)
    return [chains if name == COREFERENCE.name else moved.layer(name) for name in sorted(names)]


def named_entities(maker: GridMaker, document: Document, order: IntArray) -> Any:
    """Names decide the order of a grid's columns, which a network can see."""
    if document.grid:
        return []
    maker.make(document)  # It names the faults of the mentions.
    places = order.argsort().tolist()
    return sorted(
        (name, sorted((places[each[0]], *each[1:]) for each in mentions))
        for name, mentions in maker.entities(document)
    )


def entities(maker: GridMaker, document: Document, order: IntArray) -> Any:
    return sorted(mentions for _, mentions in named_entities(maker, document, order))


def columns(maker: GridMaker, document: Document, order: IntArray) -> Any:
    grid, (rows,) = maker.make_for(document, order[None])
    own = map(grid.column, range(len(grid.entities)))
    return sorted([tuple(column[row]) for row in rows.tolist()] for column in own)


def features(part: Part, document: Document, order: IntArray) -> Any:
    """What a type of a plugin's own holds cannot be compared, so only its conformance shows."""
    orders = np.unique(np.vstack([written_order(document), order]), axis=0)
    (encoded,) = part.allowing_no_score().encode_many([document], [orders])
    if not isinstance(encoded, Features):
        return None
    return dict(zip(encoded.names, encoded.values[-1].tolist(), strict=True))


def are_alike(first: Any, second: Any) -> bool:
    if not isinstance(first, dict):
        return bool(first == second)
    values = np.array([(first.get(name, 0), second.get(name, 0)) for name in first | second])
    if not len(values) or np.isnan(values).any():
        return True
    return bool(np.allclose(values[:, 0], values[:, 1], rtol=_ROUNDING, atol=_ROUNDING**2))
