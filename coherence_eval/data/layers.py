"""The types of layer. Each knows how to reorder, cut and check the values that it holds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import groupby
from typing import Any, ClassVar

from coherence_eval.data.annotations import Chain, Mark, Mention, Relation, Span, span_faults

Layer = str
"""The name of a layer, such as "tags"."""

Places = Mapping[int, int]
"""The new place of each sentence that stays, by its old place, in the new order."""

_make: Any = tuple.__new__  # A named tuple's own constructor takes twice as long.

Plain = str | int | float | bool | None


@dataclass(frozen=True)
class LayerType:
    """A kind of annotation. A plugin makes a `ColumnLayer` or a `MarkLayer`.

    Set `depends_on_order` to False only if each sentence's part can be told from that sentence
    alone. A layer `of_written_order`, such as the paragraphs, describes the text as it stands, so
    no task that moves sentences sees it.
    """

    name: Layer
    description: str = ""
    _: KW_ONLY
    depends_on_order: bool = True
    of_written_order: bool = False

    @property
    def _can_leak(self) -> bool:
        """Whether it would tell the original order if it travelled with shuffled sentences."""
        return self.depends_on_order and not self.of_written_order


@dataclass(frozen=True)
class SentenceLayer(LayerType):
    """It lies in these `attributes` of each `Sentence`, and so goes wherever that does."""

    attributes: tuple[str, ...] = ()


class DocumentLayer(LayerType, ABC):
    """It lies beside the sentences, as a tuple of `_item`s."""

    _item: ClassVar[Any]

    def _tidy(self, items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(items)

    @abstractmethod
    def _select(self, items: Sequence[Any], places: Places) -> tuple[Any, ...]:
        """Return the items for a document that has only these sentences, in their new places."""

    @abstractmethod
    def _by_window(self, items: Sequence[Any], size: int, count: int) -> Sequence[Sequence[Any]]:
        """Return what `_select` needs for each window, so that a novel is cut in linear time."""

    @abstractmethod
    def _faults(self, items: Sequence[Any], lengths: Sequence[int]) -> Iterator[str]:
        """Say what does not fit sentences with these numbers of words."""


class ColumnLayer(DocumentLayer):
    """A layer with a value for each word: a text, a number, True, False or None.

    `document.layer(name)[i][j]` belongs to word j of sentence i.
    """

    _item = tuple[Plain, ...]

    def _tidy(self, items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(map(tuple, items))

    def _select(self, items: Sequence[Any], places: Places) -> tuple[Any, ...]:
        return tuple([items[old] for old in places])

    def _by_window(self, items: Sequence[Any], size: int, count: int) -> Sequence[Sequence[Any]]:
        return [items] * count

    def _faults(self, items: Sequence[Any], lengths: Sequence[int]) -> Iterator[str]:
        if list(map(len, items)) != list(lengths):
            yield "a column needs a tuple for each sentence, with a value for each word"
        for odd in {type(each) for own in items for each in own} - {*Plain.__args__}:
            yield f"a column holds plain texts and numbers, and no {odd.__name__}"


class SpanLayer(DocumentLayer):
    """Its items are placed by spans. One that `trims` keeps an item of which only a part stays."""

    trims: bool

    @abstractmethod
    def _spans(self, item: Any) -> Sequence[Any]: ...

    @abstractmethod
    def _with_spans(self, item: Any, spans: Sequence[Any]) -> Any:
        """Return the item with these in place of its `_spans`. Only `trims` makes them fewer."""

    def _select(self, items: Sequence[Any], places: Places) -> tuple[Any, ...]:
        kept = []
        for item in items:
            spans = self._spans(item)
            moved = [_make(type(s), (places[s[0]], *s[1:])) for s in spans if s[0] in places]
            if moved and (self.trims or len(moved) == len(spans)):
                kept.append(self._with_spans(item, moved))
        return self._tidy(kept)

    def _by_window(self, items: Sequence[Any], size: int, count: int) -> Sequence[Sequence[Any]]:
        def window(span: Span) -> int:
            return span.sentence // size

        windows: list[list[Any]] = [[] for _ in range(count)]
        for item in items:
            spans = self._spans(item)
            if not self.trims or len(spans) == 1:
                windows[window(spans[0])].append(item)
                continue
            for number, own in groupby(sorted(spans, key=window), window):
                windows[number].append(self._with_spans(item, list(own)))
        return windows

    def _faults(self, items: Sequence[Any], lengths: Sequence[int]) -> Iterator[str]:
        for item in items:
            yield from span_faults(self._spans(item), lengths)


@dataclass(frozen=True, kw_only=True)
class MarkLayer(SpanLayer):
    """A layer of `Mark`s, which the document keeps sorted by their spans.

    Where a window or a selection leaves out some of a mark's sentences, the mark is dropped, as
    suits a link. With `trims` it keeps the spans that remain, as suits a paragraph.
    """

    _item = Mark

    trims: bool = False

    def _tidy(self, items: Iterable[Any]) -> tuple[Any, ...]:
        # Any other order of the marks would tell how the sentences first stood.
        marks = (Mark(label, tuple([Span(*each) for each in spans])) for label, spans in items)
        return tuple(sorted(marks, key=lambda mark: (mark.spans, mark.label)))

    def _spans(self, item: Mark) -> Sequence[Span]:
        return item.spans

    def _with_spans(self, item: Mark, spans: Sequence[Span]) -> Mark:
        return Mark(item.label, tuple(spans))

    def _faults(self, items: Sequence[Mark], lengths: Sequence[int]) -> Iterator[str]:
        for mark in (each for each in items if not (each.spans and isinstance(each.label, str))):
            yield f"{mark} needs a text for its label, and a span"
        yield from super()._faults(items, lengths)


class _Relations(SpanLayer):
    _item = Relation
    trims = False

    def _spans(self, item: Relation) -> Sequence[Span]:
        return item.arg1 + item.arg2 + item.connective

    def _with_spans(self, item: Relation, spans: Sequence[Span]) -> Relation:
        second, third = len(item.arg1), len(item.arg1) + len(item.arg2)
        return replace(
            item,
            arg1=tuple(sorted(spans[:second])),
            arg2=tuple(sorted(spans[second:third])),
            connective=tuple(sorted(spans[third:])),
        )

    def _faults(self, items: Sequence[Relation], lengths: Sequence[int]) -> Iterator[str]:
        for relation in (each for each in items if not (each.arg1 and each.arg2 and each.senses)):
            yield f"{relation} lacks an argument or a sense"
        yield from super()._faults(items, lengths)


class _Chains(SpanLayer):
    _item = Chain
    trims = True

    def _spans(self, item: Chain) -> Sequence[Mention]:
        return item.mentions

    def _with_spans(self, item: Chain, spans: Sequence[Mention]) -> Chain:
        return Chain(item.antecedent, tuple(sorted(spans)))

    def _faults(self, items: Sequence[Chain], lengths: Sequence[int]) -> Iterator[str]:
        mentions = (each for chain in items for each in chain.mentions)
        return span_faults((Span(*m[:3]) if m.head == -1 else m for m in mentions), lengths)


TAGS = SentenceLayer("tags", "Each word's part of speech.", ("tags",), depends_on_order=False)
DEPENDENCIES = SentenceLayer(
    "dependencies",
    "Each word's head word, and its grammatical function.",
    ("labels", "heads"),
    depends_on_order=False,
)
NAMED_ENTITIES = SentenceLayer(
    "named-entities", "The type of the name that a word is in.", ("types",), depends_on_order=False
)
RELATIONS = _Relations("relations", "Discourse relations, as in the Penn Discourse Treebank.")
COREFERENCE = _Chains("coreference", "Chains of the mentions of one thing.")
GRID = LayerType("grid", "A ready entity grid, in place of the text.", depends_on_order=False)
PARAGRAPHS = MarkLayer(
    "paragraphs",
    "A mark for each paragraph, with a span for each of its sentences.",
    of_written_order=True,
    trims=True,
)

CORE_LAYERS = (TAGS, DEPENDENCIES, NAMED_ENTITIES, RELATIONS, COREFERENCE, GRID, PARAGRAPHS)
