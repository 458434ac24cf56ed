"""One text and its score, arranged as the page shows them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self

from coherence_eval.data.assessment import PartScore
from coherence_eval.data.text_score import TextScore
from coherence_eval.data.written import Block, blocks, places

WEAK_STEP = "weakest step"
REACH = 3  # A gauge runs this far to either side of 0.
_LABEL_ROOM = 4.5  # In percent of the strip: what a number needs on a phone.
_LOWEST, _RISE = 15, 0.85  # So that the weakest paragraph is still seen in the strip.
_OPENING = 70
_BANDS = (
    (5, "far less coherent than most {}"),
    (25, "less coherent than most {}"),
    (75, "about as coherent as most {}"),
    (101, "more coherent than most {}"),
)


class WeakPlace(NamedTuple):
    """Its `sentences`, and the `other` that it points to, count from 0."""

    number: int
    kind: str
    sentences: range
    message: str
    other: int | None = None
    line: int | None = None
    confidence: float | None = None


class Stretch(NamedTuple):
    """A part of the strip, in percent."""

    left: float
    width: float
    height: float = 100


class Paragraph(NamedTuple):
    block: Block
    places: list[WeakPlace]
    parts: list[PartScore]


class TextView:
    def __init__(self, text: TextScore, anchor: str, title: str) -> None:
        self.text, self.anchor, self.title = text, anchor, title
        document = text._document
        self.sentences = [each.text for each in document.sentences] if document else []
        self.blocks = list(blocks(document)) if document else []
        self.language = document.language if document else None
        self.names_faults = bool(text.aspects or text.findings)
        self.places = list(self._findings() if self.names_faults else self._weak_steps())
        self.marked = {row for place in self.places for row in place.sentences}
        self.pointed_to = {place.other for place in self.places}
        self.has_strip = bool(self.sentences and (self.names_faults or self.places))
        self._ends = [0, *accumulate(map(len, self.sentences))]

    @property
    def standing(self) -> str | None:
        """Return the percentile in words, unless a warning puts it in doubt."""
        if self.text.percentile is None or self.text.warnings:
            return None
        words = next(words for limit, words in _BANDS if self.text.percentile < limit)
        among = self.text._terms.get("among")
        return words.format(f"of {among}" if among else "edited prose")

    @property
    def share_below(self) -> str:
        share = round(self.text.percentile or 0)
        return {0: "under 1%", 100: "over 99%"}.get(share, f"{share}%")

    @staticmethod
    def marker(block: Block) -> str:
        return "•" if block.kind == "item" and block.text in ("-", "*", "+") else block.text

    @cached_property
    def pins(self) -> dict[int, list[WeakPlace]]:
        starting = defaultdict(list)
        for place in self.places:
            starting[place.sentences.start].append(place)
        return dict(starting)

    def paragraphs(self) -> Iterator[Paragraph]:
        """A place is explained after the block in which it starts, and a part scored beside it."""
        parts = defaultdict(list)
        for part in self.text.parts:
            parts[part.first].append(part)
        for block in self.blocks:
            own = [place for row in block.sentences for place in self.pins.get(row, ())]
            yield Paragraph(block, own, [p for row in block.sentences for p in parts[row]])

    def ground(self) -> Iterator[Stretch]:
        """Yield each paragraph's stretch. It is as high as its score, where the model gives one."""
        if scored := [part for part in self.text.parts if part.kind == "paragraph"]:
            for part in scored:
                stretch = self._stretch(range(part.first, part.last + 1))
                yield stretch._replace(height=round(_LOWEST + along(part.score) * _RISE))
        else:
            yield from (self._stretch(block.sentences) for block in self.blocks if block.sentences)

    def marks(self) -> Iterator[tuple[WeakPlace, Stretch, bool]]:
        """Yield each place with its stretch, and whether there is room for its number."""
        free_from = 0.0
        for place in self.places:
            stretch = self._stretch(place.sentences)
            if has_room := (middle := stretch.left + stretch.width / 2) >= free_from:
                free_from = middle + _LABEL_ROOM
            yield place, stretch, has_room

    def opening(self, row: int = 0) -> str:
        words = self.sentences[row] if row < len(self.sentences) else ""
        return words if len(words) <= _OPENING else words[:_OPENING].rsplit(" ", 1)[0] + "…"

    def _stretch(self, rows: range) -> Stretch:
        left, right = (100 * self._ends[row] / self._ends[-1] for row in (rows.start, rows.stop))
        return Stretch(round(left, 2), round(right - left, 2))

    def _findings(self) -> Iterator[WeakPlace]:
        document, findings = self.text._document, self.text.findings
        starts = [each.start for each in places(document)] if document and findings else []
        for number, each in enumerate(findings, 1):
            rows = range(each.sentence - 1, max(each.sentence, bisect_left(starts, each.end)))
            other = None if each.other is None else each.other - 1
            yield WeakPlace(
                number, each.kind, rows, each.message, other, each.line, each.confidence
            )

    def _weak_steps(self) -> Iterator[WeakPlace]:
        message = "The step to this sentence is among the text's weakest."
        weak = [link.position for link in self.text.links or () if link.weak]
        for number, row in enumerate(weak, 1):
            yield WeakPlace(number, WEAK_STEP, range(row, row + 1), message)


class Row(NamedTuple):
    """What the overview keeps of a text."""

    anchor: str
    id: str
    title: str
    score: float | None
    percentile: float | None
    aspects: dict[str, float]
    findings: int | None
    sentences: int
    opening: str
    remarks: Sequence[str]

    @classmethod
    def of(cls, view: TextView) -> Self:
        text = view.text
        return cls(
            *(view.anchor, text.id, view.title, text.score, text.percentile, text.aspects),
            findings=len(view.places) if view.names_faults else None,
            sentences=text.sentences,
            opening=view.opening(),
            remarks=[f"No score: {text.reason}"] * (text.score is None)
            + [f"Warning: {each}" for each in text.warnings],
        )


def along(value: float) -> float:
    """Return where a value lies on a gauge, in percent."""
    return round(50 + 50 * min(max(value / REACH, -1), 1), 1)
