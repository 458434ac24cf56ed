"""Trees that group their units into ever larger pieces, and the links that they amount to."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.units import Unit, check_heads
from coherence_eval_plugins.support.layers import MULTINUCLEAR


class Node(NamedTuple):
    """A unit or a group. A nucleus is part of its `parent`, and a satellite only supports it."""

    id: str
    parent: str | None
    relation: str
    is_nucleus: bool
    line: int


def linked_units(leaves: Sequence[Node], groups: Sequence[Node], path: Path) -> list[Unit]:
    """Link the `leaves`, which are in the order of the text, as GUM does.

    The first nucleus heads a group. The other nuclei and the satellites all depend on it.
    """
    nodes = [*leaves, *groups]
    check_heads([Unit(each.id, "", each.parent, each.line) for each in nodes], path, "node")
    by_id = {each.id: each for each in nodes}
    heads = {leaf.id: leaf.id for leaf in leaves}
    tops = []
    for leaf in leaves:
        top = leaf
        while top.is_nucleus and top.parent is not None and top.parent not in heads:
            heads[top.parent] = leaf.id
            top = by_id[top.parent]
        tops.append(top)
    _check_nuclei(groups, heads, path)
    return [
        Unit(
            leaf.id,
            top.relation + MULTINUCLEAR * top.is_nucleus,
            None if top.parent is None else heads[top.parent],
            leaf.line,
        )
        for leaf, top in zip(leaves, tops, strict=True)
    ]


def _check_nuclei(groups: Sequence[Node], heads: Container[str], path: Path) -> None:
    above_groups = {each.parent for each in groups if each.is_nucleus}
    for group in groups:
        if group.id not in heads and group.id not in above_groups:
            raise fault(path, group.line, "the group has no nucleus; is a unit missing?")
