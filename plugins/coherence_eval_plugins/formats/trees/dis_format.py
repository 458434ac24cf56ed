"""`.dis` files, which hold a tree in brackets, as the RST Discourse Treebank does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from coherence_eval_plugins.formats.text_files import fault
from coherence_eval_plugins.formats.trees.constituents import Node, linked_units
from coherence_eval_plugins.formats.trees.tree_text import TreeFile

_GROUP = "#"

# A text may hold any brackets. Two files of the treebank have the remark //TT_ERR.
_TOKEN = re.compile(
    r"""\(\s*(?:
        (?P<role>Root|Nucleus|Satellite)\b
        | (?P<units>span\s+\d{1,9}\s+\d{1,9}|leaf\s+\d{1,9})\s*\)
        | rel2par\s+(?P<relation>[^()\s]+)\s*\)
        | text\s+_!(?P<text>.*?)_!\s*\)
    ) | (?P<close>\)) | //TT_ERR | (?P<other>\S[^\n]{0,39})""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class _Open:
    """A node whose bracket is not yet closed. `before` counts the units before it."""

    role: str
    line: int
    before: int
    id: str
    units: str = ""
    relation: str = ""
    text: str | None = None


def parse_dis(text: str, path: Path) -> TreeFile:
    nodes: list[Node] = []
    texts: list[str] = []
    stack: list[_Open] = []
    for number, (kind, value, line) in enumerate(_tokens(text)):
        if kind == "role":
            if stack and (value == "Root" or stack[-1].text is not None):
                raise fault(path, line, f"the bracket of line {stack[-1].line} is not closed")
            if not stack and value != "Root":
                raise fault(path, line, f"the {value} lies outside the Root; is a ) too many?")
            stack.append(_Open(value, line, len(texts), f"{_GROUP}{number}"))
        elif kind == "other" or not stack:
            raise fault(path, line, f"expected a node of the tree, not {value[:40]!r}")
        elif kind == "close":
            own = stack.pop()
            if own.text is not None:
                texts.append(own.text)
            nodes.append(_closed(own, stack[-1].id if stack else None, len(texts), path))
        elif kind == "units":
            stack[-1].units = " ".join(value.split())
        elif kind == "relation":
            stack[-1].relation = value
        else:
            stack[-1].text = value
    if stack:
        raise fault(path, stack[-1].line, "this bracket is never closed")
    nodes = _unbinarised(nodes)
    leaves = [each for each in nodes if not each.id.startswith(_GROUP)]
    groups = [each for each in nodes if each.id.startswith(_GROUP)]
    return TreeFile(path, linked_units(leaves, groups, path), texts)


def _unbinarised(nodes: list[Node]) -> list[Node]:
    """A binary file writes a list of A, B and C as A and a list of B and C. Undo that."""
    children = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node)
    if any(len(own) > 2 for own in children.values()):
        return nodes
    merged: dict[str | None, str | None] = {}
    for node in reversed(nodes):  # A group closes after those inside it.
        kinds = {(each.relation, each.is_nucleus) for each in children[node.id]}
        is_last_nucleus = node.is_nucleus and node is children[node.parent][-1]
        if is_last_nucleus and node.relation != "span" and kinds == {(node.relation, True)}:
            merged[node.id] = merged.get(node.parent, node.parent)
    kept = (each for each in nodes if each.id not in merged)
    return [each._replace(parent=merged.get(each.parent, each.parent)) for each in kept]


def _tokens(text: str) -> Iterator[tuple[str, str, int]]:
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        if token.lastgroup:
            yield token.lastgroup, token[token.lastgroup], line


def _closed(own: _Open, parent: str | None, last: int, path: Path) -> Node:
    first, is_leaf = own.before + 1, own.text is not None
    if last < first:
        raise fault(path, own.line, "the node has no (text _!..._!), and no unit in it")
    expected = f"leaf {last}" if is_leaf else f"span {first} {last}"
    if own.units != expected:
        problem = f"expected ({expected}), found ({own.units}); is a unit missing or repeated?"
        raise fault(path, own.line, problem)
    if parent and not own.relation:
        raise fault(path, own.line, "the node has no (rel2par ...) to name its relation")
    name = str(last) if is_leaf else own.id
    return Node(name, parent, own.relation, own.role == "Nucleus", own.line)
