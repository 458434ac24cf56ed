"""What the links of the layer `rst` mean."""

from collections.abc import Iterable
from functools import lru_cache

from coherence_eval import Mark, Span
from coherence_eval_plugins.support.layers import MULTINUCLEAR

SAME_UNIT = "same-unit"
"""This is no relation: it joins the pieces of a clause that another one interrupts."""


@lru_cache(maxsize=4096)
def relation_class(relation: str) -> str:
    name = relation.removesuffix(MULTINUCLEAR)
    return SAME_UNIT if name.lower() == SAME_UNIT else name.partition("-")[0]


def whole_clauses(links: Iterable[Mark]) -> dict[Span, Span]:
    """Return, for each piece of an interrupted clause, the one piece that stands for them all."""
    wholes: dict[Span, list[Span]] = {}
    for relation, pieces in links:
        if relation_class(relation) == SAME_UNIT:
            small, large = sorted((wholes.setdefault(each, [each]) for each in pieces), key=len)
            if small is not large:
                large += small
                wholes |= dict.fromkeys(small, large)
    return {piece: whole[0] for piece, whole in wholes.items()}
