"""Immutable documents, and the optional layers of annotation that they carry."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

from coherence_eval.base.errors import CorpusError
from coherence_eval.data.annotations import Chain, Relation
from coherence_eval.data.annotations import Span as Span
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import (
    COREFERENCE,
    DEPENDENCIES,
    GRID,
    NAMED_ENTITIES,
    RELATIONS,
    TAGS,
    DocumentLayer,
)
from coherence_eval.data.layers import Layer as Layer

MAX_SENTENCES = 100_000

_IN_SENTENCES = {each.name: each.attributes for each in (TAGS, DEPENDENCIES, NAMED_ENTITIES)}
_IN_ATTRIBUTES: dict[DocumentLayer, str] = {RELATIONS: "relations", COREFERENCE: "chains"}

Items = tuple[Any, ...]


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Sentence:
    """Words, and optional columns with one value for each word.

    `spaces` says whether a space follows the word; without it, one always does. `tags` are
    Universal POS tags. `heads` (the head word's index, -1 for the root) and `labels` together
    are the dependencies. `types` holds the type of the named entity that a word is in, or "".
    `fine_tags` are a tagger's own, such as VBD. `analyser` names the one model that gave both the
    tags and the dependencies, so that it need not read the sentence again.
    """

    words: tuple[str, ...]
    _: KW_ONLY
    spaces: tuple[bool, ...] | None = None
    tags: tuple[str, ...] | None = None
    heads: tuple[int, ...] | None = None
    labels: tuple[str, ...] | None = None
    types: tuple[str, ...] | None = None
    fine_tags: tuple[str, ...] | None = None
    analyser: str | None = None

    def __post_init__(self) -> None:
        for column in (self.spaces, self.tags, self.heads, self.labels, self.types, self.fine_tags):
            if column is not None and len(column) != len(self.words):
                raise ValueError(f"{len(self.words)} words, but a column of {len(column)} values")
        if (self.heads is None) != (self.labels is None):
            raise ValueError("heads and labels come together")

    @property
    def text(self) -> str:
        """The words, with their spaces."""
        if self.spaces is None:
            return " ".join(self.words)
        pairs = zip(self.words, self.spaces, strict=True)
        return "".join([word + " " if space else word for word, space in pairs]).rstrip(" ")


@dataclass(frozen=True)
class Document:
    """A text as a sequence of sentences, with layers of annotation. A layer that it lacks is None.

    `layer` reads any layer by its name, and `with_layer` adds one. The layers `relations` and
    `coreference` are also the attributes `relations` and `chains`, and `open_layers` holds those
    that plugins define.

    `source` names the text that this one is a piece or a version of, and defaults to `id`.
    Folds, splits and bootstrap samples never part documents that share a source.

    A corpus without text gives a ready `grid`, and each sentence lists its entities as words.
    `shuffles` are those that come with the corpus: each an order of these sentences or, where no
    order gives it, a document of its own.

    `raw` is the text as its file has it, to show and to export, and no model may read it. `fields`
    are the other cells of its row in a table, such as ratings. They describe the whole text, so
    whatever belongs to its words or sentences goes into a layer.
    """

    id: str
    sentences: tuple[Sentence, ...]
    _: KW_ONLY
    relations: tuple[Relation, ...] | None = None
    chains: tuple[Chain, ...] | None = None
    grid: Grid | None = None
    shuffles: "tuple[tuple[int, ...] | Document, ...]" = ()
    source: str = ""
    genre: str | None = None
    split: str | None = None
    language: str | None = None
    raw: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    open_layers: Mapping[DocumentLayer, Items] = field(default_factory=dict, hash=False, repr=False)

    def __post_init__(self) -> None:
        check_sentence_count(len(self.sentences), f"document {self.id!r}")
        if not self.source:
            object.__setattr__(self, "source", self.id)

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def layers(self) -> frozenset[Layer]:
        """The names of the layers that it has."""
        if self.grid:
            known = {GRID: self.grid, TAGS: self.grid.proper, NAMED_ENTITIES: self.grid.types}
            return frozenset(layer.name for layer, own in known.items() if own is not None)
        in_sentences = (name for name in _IN_SENTENCES if self.layer(name) is not None)
        return frozenset((*in_sentences, *(layer.name for layer in self._beside)))

    def layer(self, name: Layer) -> Items | None:
        """Return a layer's marks, or a column's tuple of values for each sentence, or else None.

        A run keeps a plugin's layer only if it is in some component's `needs` or `optional_layers`.
        """
        if name in _IN_SENTENCES:
            column = tuple([getattr(each, _IN_SENTENCES[name][0]) for each in self.sentences])
            return None if None in column else column
        return next((items for layer, items in self._beside.items() if layer.name == name), None)

    def with_layer(self, layer: DocumentLayer, items: Iterable[Any]) -> Self:
        """Return the document with this `ColumnLayer`'s values or this `MarkLayer`'s marks.

        It raises `ValueError` if they do not fit the sentences.
        """
        tidy = layer._tidy(items)
        for fault in layer._faults(tidy, self._lengths):
            raise ValueError(f"the layer {layer.name!r} does not fit {self.id}: {fault}")
        others = {each: own for each, own in self._beside.items() if each.name != layer.name}
        return self._with(others | {layer: tidy})

    def relations_between(self) -> list[list[Relation]]:
        """Return the relations of each sentence and the next, the explicit ones first.

        Those are the ones with an argument that ends in the one, and one that starts in the other.
        """
        between: list[list[Relation]] = [[] for _ in self.sentences[1:]]
        for relation in sorted(self.relations or (), key=lambda each: each.type != "Explicit"):
            first, second = sorted((relation.arg1, relation.arg2))
            if first[-1].sentence + 1 == second[0].sentence:
                between[first[-1].sentence].append(relation)
        return between

    def select(self, indices: Iterable[int]) -> Self:
        """Return the document written with only these sentences, in this order.

        Layers travel with their sentences. A relation or a mark that reaches a sentence left out
        is dropped, and a chain keeps the mentions that remain. `shuffles` and `raw` are dropped,
        and so are the paragraphs if a sentence moves past another.
        """
        places = {int(old): new for new, old in enumerate(indices)}
        in_order = all(first < second for first, second in pairwise(places))
        return self._with(
            {
                layer: layer._select(items, places)
                for layer, items in self._beside.items()
                if in_order or not layer.of_written_order
            },
            sentences=tuple(self.sentences[old] for old in places),
            grid=self.grid and self.grid.select(list(places)),
            shuffles=(),
            raw=None,
        )

    def rewritten(self, sentences: Iterable[Sentence]) -> Self:
        """Return the document with these sentences' words and spaces, and no annotation."""
        bare = tuple(Sentence(each.words, spaces=each.spaces) for each in sentences)
        return self._with({}, sentences=bare, grid=None, shuffles=(), raw=None)

    def without(self, layers: Collection[Layer]) -> Self:
        """Return the document with these layers taken off."""
        blank: dict[str, Any] = {
            attribute: None for name in layers for attribute in _IN_SENTENCES.get(name, ())
        }
        if TAGS.name in layers:
            blank["fine_tags"] = None
        if TAGS.name in layers or DEPENDENCIES.name in layers:
            blank["analyser"] = None
        grid = self.grid and replace(
            self.grid,
            proper=None if TAGS.name in layers else self.grid.proper,
            types=None if NAMED_ENTITIES.name in layers else self.grid.types,
        )
        return self._with(
            {layer: items for layer, items in self._beside.items() if layer.name not in layers},
            sentences=tuple(replace(s, **blank) for s in self.sentences)
            if blank
            else self.sentences,
            grid=grid,
            shuffles=tuple(
                each.without(layers) if isinstance(each, Document) else each
                for each in self.shuffles
            ),
        )

    @property
    def _lengths(self) -> list[int]:
        return [len(sentence.words) for sentence in self.sentences]

    @property
    def _beside(self) -> dict[DocumentLayer, Items]:
        """All the layers that do not lie in the sentences."""
        named = ((layer, getattr(self, name)) for layer, name in _IN_ATTRIBUTES.items())
        return {layer: items for layer, items in named if items is not None} | {**self.open_layers}

    def _with(self, beside: Mapping[DocumentLayer, Items], **changes: Any) -> Self:
        changes |= {name: beside.get(layer) for layer, name in _IN_ATTRIBUTES.items()}
        opened = {layer: items for layer, items in beside.items() if layer not in _IN_ATTRIBUTES}
        return replace(self, open_layers=opened, **changes)


def for_reordering(document: Document) -> Document:
    """Return the document without the layers that describe the order in which it was written."""
    versions = [document, *(each for each in document.shuffles if isinstance(each, Document))]
    written = {
        layer.name for own in versions for layer in own.open_layers if layer.of_written_order
    }
    return document.without(written) if written else document


def pruned(document: Document, wanted: Collection[Layer]) -> Document:
    """Return the document without the layers of plugins that are not `wanted`."""
    unwanted = {layer.name for layer in document.open_layers if layer.name not in wanted}
    return document.without(unwanted) if unwanted else document


def layer_faults(document: Document, only: Collection[Layer] | None = None) -> Iterator[str]:
    """Say where the annotation, or `only` these layers, does not stay within its text."""
    for row, sentence in enumerate(document.sentences):
        if not (only or sentence.words or document.grid):  # A ready grid's words are its entities.
            yield f"sentence {row} has no word"
        heads = sentence.heads if not only or DEPENDENCIES.name in only else None
        if heads and not -1 <= min(heads) <= max(heads) < len(heads):
            yield f"a dependency of sentence {row} leads out of it"
    for layer, items in document._beside.items():
        if not only or layer.name in only:
            yield from layer._faults(items, document._lengths)


def check_sentence_count(count: int, place: str) -> None:
    """Refuse a document past the limit. A reader can call this as it goes, to refuse early."""
    if count > MAX_SENTENCES:
        raise CorpusError(
            f"{place} has more than {MAX_SENTENCES:,} sentences, the limit for one document; "
            "split it into several"
        )
