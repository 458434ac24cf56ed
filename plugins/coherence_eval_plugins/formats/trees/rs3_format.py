"""`.rs3` and `.rs4` files, the XML of RSTTool and rstWeb."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from io import StringIO
from itertools import pairwise
from pathlib import Path
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.sax import parse

from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.constituents import Node, linked_units
from coherence_eval_plugins.formats.trees.tree_text import TreeFile

SPAN, MULTINUC, SATELLITE = "span", "multinuc", "rst"
SENTENCE = "sentence"
"""An attribute of our own, with which `parse` keeps the sentences."""


@dataclass
class _Element:
    attributes: dict[str, str]
    line: int
    text: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return self.attributes.get(name, "").strip()


class _Elements(ContentHandler):
    """Collects the elements by their tags, with the lines that a tree of elements would forget."""

    def __init__(self) -> None:
        super().__init__()
        self.by_tag: dict[str, list[_Element]] = defaultdict(list)
        self._place = Locator()
        self._in_segment = False

    @property
    def line(self) -> int:
        return self._place.getLineNumber() or 1

    def setDocumentLocator(self, locator: Locator) -> None:
        self._place = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self.by_tag[name].append(_Element(dict(attrs.items()), self.line))
        self._in_segment |= name == "segment"

    def endElement(self, name: str) -> None:
        self._in_segment &= name != "segment"

    def characters(self, content: str) -> None:
        if self._in_segment:
            self.by_tag["segment"][-1].text.append(content)


def parse_rs3(text: str, path: Path) -> TreeFile:
    """Secondary edges and signals, which `.rs4` adds, are no part of the tree."""
    found = _elements(text, path)
    segments, groups = found["segment"], found["group"]
    nuclei = _nuclei(found, path)

    def node(element: _Element) -> Node:
        own, parent, relation = element["id"], element["parent"], element["relname"]
        if not own:
            raise fault(path, element.line, "the element has no id")
        if parent and not relation:
            raise fault(path, element.line, f"node {own} has a parent, but no relname")
        is_nucleus = relation == SPAN or (parent, relation) in nuclei
        return Node(own, parent or None, relation, is_nucleus, element.line)

    units = linked_units(list(map(node, segments)), list(map(node, groups)), path)
    sentences = [each[SENTENCE] for each in segments]
    texts = ["".join(each.text) for each in segments]
    gap = _gap(segments, groups, path)
    return TreeFile(path, units, texts, sentences if all(sentences) else None, gap)


def _gap(segments: list[_Element], groups: list[_Element], path: Path) -> str | None:
    """A lost satellite leaves only a gap in the ids. The format allows gaps, so it is no error."""
    ids = {each["id"] for each in (*segments, *groups)}
    numbered = (each for each in segments if each["id"].isdecimal())
    for before, segment in pairwise(numbered):
        first, second = int(before["id"]), int(segment["id"])
        if second > first + 1 and str(first + 1) not in ids:
            problem = f"unit {second} follows unit {first}; is a unit missing?"
            return str(fault(path, segment.line, problem))
    return None


def _elements(text: str, path: Path) -> dict[str, list[_Element]]:
    elements = _Elements()
    try:
        parse(StringIO(text), elements)
    except SAXParseException as error:
        line = error.getLineNumber() or 1
        raise fault(path, line, f"the XML is broken: {error.getMessage()}") from error
    except DefusedXmlException as error:
        problem = "the XML declares an entity or refers to another file, which a tree must not"
        raise fault(path, elements.line, problem) from error
    return elements.by_tag


def _nuclei(found: dict[str, list[_Element]], path: Path) -> set[tuple[str, str]]:
    """Return each multinuclear group with the relation that joins its nuclei.

    The header may declare a name as both kinds, or not at all. Then it must join two nodes.
    """
    declared = {(each["name"], each["type"]) for each in found["rel"]}
    joining = {each["id"]: each for each in found["group"] if each["type"] == MULTINUC}
    children = Counter((e["parent"], e["relname"]) for e in (*found["segment"], *found["group"]))
    nuclei = {
        (parent, name)
        for (parent, name), count in children.items()
        if parent in joining
        and (count > 1 or ((name, MULTINUC) in declared and (name, SATELLITE) not in declared))
        and ((name, MULTINUC) in declared or (name, SATELLITE) not in declared)
    }
    counts = Counter[str]()
    for parent, name in nuclei:
        counts[parent] += children[parent, name]
    for group in (each for name, each in joining.items() if counts[name] < 2):
        problem = f"the multinuclear node {group['id']} lacks two nuclei; is a unit missing?"
        raise fault(path, group.line, problem)
    return nuclei
