"""Writing a document's tree as `.rs3`, the XML that rstWeb opens."""

import re
from collections import defaultdict
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from coherence_eval import Document
from coherence_eval_plugins.commands.layers.numbered_units import NumberedUnit, numbered_units
from coherence_eval_plugins.formats.trees.rs3_format import MULTINUC, SATELLITE, SENTENCE, SPAN
from coherence_eval_plugins.support.layers import MULTINUCLEAR

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_rs3(document: Document) -> tuple[str]:
    """A character that XML cannot hold is spelt out, as in `\\uffff`."""
    units = numbered_units(document)
    root = Element("rst")
    relations = SubElement(SubElement(root, "header"), "relations")
    body = SubElement(root, "body")
    for number, ((row, start, end), _, _) in units.items():
        segment = SubElement(body, "segment", {"id": str(number), SENTENCE: str(row + 1)})
        segment.text = " ".join(document.sentences[row].words[start:end])
    kinds = {number: _kind(number, unit) for number, unit in units.items() if unit.head}
    for name, kind in sorted(set(kinds.values())):
        SubElement(relations, "rel", name=name, type=kind)
    _group(body, units, kinds)
    indent(root, "\t")
    written = tostring(root, encoding="unicode") + "\n"
    return (_NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], written),)


def _kind(number: int, unit: NumberedUnit) -> tuple[str, str]:
    """The first nucleus heads a group, so a link to a later one stays a satellite's."""
    if unit.relation.endswith(MULTINUCLEAR) and unit.head < number:
        return unit.relation.removesuffix(MULTINUCLEAR), MULTINUC
    return unit.relation, SATELLITE


def _group(
    body: Element, units: Mapping[int, NumberedUnit], kinds: Mapping[int, tuple[str, str]]
) -> None:
    """Wrap each unit in a group for each of its dependents, from the nearest outwards."""

    def wrapped(node: Element, kind: str, relation: str) -> Element:
        group = SubElement(body, "group", id=str(len(body) + 1), type=kind)
        node.attrib |= {"parent": group.attrib["id"], "relname": relation}
        return group

    def distance(number: int) -> tuple[int, int]:
        span, _, head = units[number]
        return abs(span.sentence - units[head].span.sentence), abs(number - head)

    tops = dict(enumerate(body, 1))
    joined_by = defaultdict[int, str](str)
    parents = {}
    for number in sorted(kinds, key=distance):
        (name, kind), head = kinds[number], units[number].head
        if kind == MULTINUC:
            if joined_by[head] != name:
                tops[head] = wrapped(tops[head], MULTINUC, name)
            parents[number], joined_by[head] = tops[head], name
        else:
            if joined_by[head] == name:  # It would be taken for another nucleus.
                tops[head] = wrapped(tops[head], SPAN, SPAN)
            parents[number], joined_by[head] = tops[head], ""
            tops[head] = wrapped(tops[head], SPAN, SPAN)
    for number, parent in parents.items():
        tops[number].attrib |= {"parent": parent.attrib["id"], "relname": kinds[number][0]}
