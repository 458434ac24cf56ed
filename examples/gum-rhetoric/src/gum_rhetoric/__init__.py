"""A plugin of coh-eval: GUM's rhetorical trees as two layers, and roles from one of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coherence_eval import (
    Annotator,
    CorpusError,
    Document,
    Log,
    Mark,
    MarkLayer,
    Mention,
    RoleScheme,
    Span,
    hookimpl,
)

UNITS = MarkLayer(
    "example-units", "The elementary units of a tree, most of them clauses.", depends_on_order=False
)
LINKS = MarkLayer(
    "example-links",
    "A class of relation, from a unit to the unit that it depends on.",
    depends_on_order=True,
)

# As in Discourse=context-circumstance:2->3:9, or Discourse=ROOT:3:0.
_DISCOURSE = re.compile(r"(?:^|\|)Discourse=([^:|-]+)[^:|]*:(\d+)(?:->(\d+))?")


class _Unit(NamedTuple):
    span: Span
    relation: str
    head: str | None


class GumDiscourse(Annotator):
    """Copies the rhetorical tree that stands in the last column of GUM's CoNLL-U files."""

    name = "example-discourse"
    needs = frozenset({"misc"})
    provides = frozenset({UNITS.name, LINKS.name})
    gives_gold = True  # People annotated the original, so there is nothing to do on a shuffle.

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        for document in documents:
            units = dict(_units(document))
            if not units:
                yield document  # The run leaves it out, and counts it.
                continue
            links = []
            for number, unit in units.items():
                if unit.head in units:
                    links.append(Mark(unit.relation, (unit.span, units[unit.head].span)))
                elif unit.head:
                    raise CorpusError(
                        f"in {document.id}, unit {number} depends on {unit.head}, which is missing"
                    )
            marks = [Mark("unit", (unit.span,)) for unit in units.values()]
            yield document.with_layer(UNITS, marks).with_layer(LINKS, links)


def _units(document: Document) -> Iterator[tuple[str, _Unit]]:
    """A unit runs from the word that bears its number to the next such word."""
    for row, cells in enumerate(document.layer("misc") or ()):
        found = {place: own for place, cell in enumerate(cells) if (own := _DISCOURSE.search(cell))}
        for start, end in zip(found, [*found, len(cells)][1:], strict=True):
            relation, number, head = found[start].groups()
            yield number, _Unit(Span(row, start, end), relation, head)


class Rhetoric(RoleScheme):
    """A role such as `causal.from` or `causal.to` for each link of the mention's unit."""

    name = "example-rhetoric"
    needs = frozenset({LINKS.name})
    depends_on_order = False

    def assign(self, document: Document, mentions: Sequence[Mention]) -> Iterator[frozenset[str]]:
        in_sentence: dict[int, list[tuple[Span, str]]] = defaultdict(list)
        for link in document.layer(LINKS.name) or ():
            for span, end in zip(link.spans, ("from", "to"), strict=True):
                in_sentence[span.sentence].append((span, f"{link.label}.{end}"))
        for mention in mentions:
            own = in_sentence[mention.sentence]
            yield frozenset(role for span, role in own if span.start <= mention.head < span.end)


@hookimpl
def coh_eval_layers() -> list[MarkLayer]:
    return [UNITS, LINKS]


@hookimpl
def coh_eval_components() -> list[type]:
    return [GumDiscourse, Rhetoric]
