"""A document's tree as the files have it: its clauses numbered from 1."""

from typing import NamedTuple

from coherence_eval import Document, PluginError, Span
from coherence_eval_plugins.support.layers import CLAUSES, RST


class NumberedUnit(NamedTuple):
    """A root has no relation, and 0 for its `head`."""

    span: Span
    relation: str = ""
    head: int = 0


def numbered_units(document: Document) -> dict[int, NumberedUnit]:
    spans = [span for clause in document.layer(CLAUSES.name) or () for span in clause.spans]
    units = {number: NumberedUnit(span) for number, span in enumerate(sorted(spans), 1)}
    numbers = {unit.span: number for number, unit in units.items()}
    for relation, ends in document.layer(RST.name) or ():
        own = [numbers.get(each, 0) for each in ends]
        if len(own) != 2 or not all(own) or units[own[0]].head:
            raise PluginError(
                f"the tree of {document.id} cannot be written: each link must lead from a clause "
                f"to its one head, and the link {relation!r} of sentence {ends[0][0] + 1} does not"
            )
        units[own[0]] = NumberedUnit(ends[0], relation, own[1])
    return units
