"""Drawing a layer of links as a tree, with a line for each linked span in the order of the text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from coherence_eval.base.printable import printable
from coherence_eval.cli.terminal import console, say
from coherence_eval.data.annotations import Mark, Span
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import Layer, MarkLayer

_LANES = 12
_LEAST_TEXT = 20
_UP, _DOWN, _LEFT, _RIGHT, _NODE = 1, 2, 4, 8, 16
_STROKES = " │││─┘┐┤─└┌├─┴┬┼"


class _Link(NamedTuple):
    label: str
    head: int


def tree_layers(document: Document, among: Iterable[Layer]) -> set[Layer]:
    """Return the layers in which each mark links a span to its only head."""
    marks = {e.name: own for e, own in document.open_layers.items() if isinstance(e, MarkLayer)}
    return {
        name
        for name in among
        if (own := marks.get(name))
        and all(len(each.spans) == 2 for each in own)
        and len({each.spans[0] for each in own}) == len(own)
    }


def print_tree(document: Document, layer: Layer, sentence_names: Sequence[str]) -> None:
    marks: Sequence[Mark] = document.layer(layer) or ()
    spans = _pieces(document, {span for each in marks for span in each.spans})
    rows = {span: row for row, span in enumerate(spans)}
    links = {rows[own]: _Link(printable(label), rows[head]) for label, (own, head) in marks}
    drawing, drawn = _drawing({row: link.head for row, link in links.items()}, len(spans))

    names = [sentence_names[each.sentence] * (each.start == 0) for each in spans]
    numbers = [str(row + 1).rjust(len(str(len(spans)))) for row in range(len(spans))]
    labels = [
        f"{link.label} → {link.head + 1}" if (link := links.get(row)) else "root"
        for row in range(len(spans))
    ]
    columns = zip(*map(_aligned, (drawing, numbers, labels, names)), strict=True)
    width = console().width
    for cells, (sentence, start, end) in zip(columns, spans, strict=True):
        before = " ".join(cells) + " "
        text = printable(" ".join(document.sentences[sentence].words[start:end]))
        room = max(width - cell_len(before), _LEAST_TEXT)
        say(before + (text if cell_len(text) <= room else set_cell_size(text, room - 1) + "…"))
    more = f"; {len(links) - drawn:,} find no room to be drawn" * (drawn < len(links))
    say(f"{len(links):,} link{'s' * (len(links) != 1)}, with the line of each head after →{more}\n")


def _pieces(document: Document, linked: set[Span]) -> list[Span]:
    """Return the linked spans and the words between them, so that all the text is shown."""
    reached = [0] * len(document)
    between = []
    for sentence, start, end in sorted(linked):
        between.append(Span(sentence, reached[sentence], start))
        reached[sentence] = max(reached[sentence], end)
    between += [Span(row, reached[row], end) for row, end in enumerate(document._lengths)]
    return sorted(linked.union(each for each in between if each.start < each.end))


def _drawing(heads: Mapping[int, int], height: int) -> tuple[list[str], int]:
    """Return the lines, and the number of links that they show.

    A row stands one lane to the right of its head. Past the last lane it takes a free one on the
    left, so that a deep tree keeps its width.
    """
    dependents: list[list[int]] = [[] for _ in range(height)]
    for row, head in heads.items():
        dependents[head].append(row)
    lanes = [bytearray(height) for _ in range(_LANES)]
    lane_of: dict[int, int] = {}
    rows = [row for row in range(height) if row not in heads]
    for row in rows:
        rows += dependents[row]
        top, bottom = min([row, *dependents[row]]), max([row, *dependents[row]])
        first = lane_of.get(heads.get(row, -1), -1) + 1
        for number in (*range(first, _LANES), *range(first)):
            if not any(lanes[number][top : bottom + 1]):
                for upper in range(top, bottom):
                    lanes[number][upper] |= _DOWN
                    lanes[number][upper + 1] |= _UP
                lanes[number][row] |= _NODE
                lane_of[row] = number
                break
    drawn = [row for row, head in heads.items() if row in lane_of and head in lane_of]
    for row in drawn:
        for number in range(*sorted((lane_of[row], lane_of[heads[row]]))):
            lanes[number][row] |= _RIGHT
            lanes[number + 1][row] |= _LEFT
    lines = ["".join(_stroke(lane[row]) for lane in lanes).rstrip() for row in range(height)]
    return lines, len(drawn)


def _stroke(cell: int) -> str:
    return ("●" if cell & _NODE else _STROKES[cell]) + ("─" if cell & _RIGHT else " ")


def _aligned(cells: Sequence[str]) -> list[str]:
    width = max(map(cell_len, cells))
    return [set_cell_size(each, width) for each in cells]
