"""Immutable documents, and the optional layers of annotation that they carry."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from coherence_eval.base.errors import CorpusError
from coherence_eval.data.grid import Grid

TextLayer = Literal["tags", "dependencies", "named-entities", "relations", "coreference"]
Layer = Literal[TextLayer, "grid"]

MAX_SENTENCES = 100_000


class Span(NamedTuple):
    """The words `start` up to, but without, `end` of one sentence. All count from 0."""

    sentence: int
    start: int
    end: int


class Mention(NamedTuple):
    """A span that refers to an entity. `head` is the place of its main word in the sentence."""

    sentence: int
    start: int
    end: int
    head: int


class Entity(NamedTuple):
    """Something that a text talks about: a column of the grid."""

    name: str
    mentions: tuple[Mention, ...]


class Chain(NamedTuple):
    """Mentions of one thing, as coreference annotation gives them. A `head` may be -1: unmarked.

    `antecedent` is the text of the mention that introduced it. That is part of the annotation,
    so it stays the same in every order and window.
    """

    antecedent: str
    mentions: tuple[Mention, ...]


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
        if self.spaces is None:
            return " ".join(self.words)
        pairs = zip(self.words, self.spaces, strict=True)
        return "".join(word + " " * space for word, space in pairs).rstrip(" ")


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """A discourse relation in the style of the Penn Discourse Treebank.

    `type` is Explicit, Implicit, AltLex, AltLexC, EntRel, NoRel or Hypophora. A sense is dotted,
    such as `Comparison.Concession`; the last three types are their own sense. `confidence` is a
    parser's estimate of the chance that the relation is there.
    """

    type: str
    senses: tuple[str, ...]
    arg1: tuple[Span, ...]
    arg2: tuple[Span, ...]
    connective: tuple[Span, ...] = ()
    confidence: float = field(default=1.0, compare=False)

    @property
    def crosses_sentences(self) -> bool:
        return len({span.sentence for span in self.arg1 + self.arg2}) > 1


@dataclass(frozen=True)
class Document:
    """A text as a sequence of sentences. A layer that it lacks is None.

    `source` names the text that this one is a piece or a version of, and defaults to `id`.
    Folds, splits and bootstrap samples never part documents that share a source.

    A corpus without text gives a ready `grid`, and each sentence lists its entities as words.
    `shuffles` are those that come with the corpus: each an order of these sentences or, where no
    order gives it, a document of its own.

    `raw` is the text as its file has it, to show and to export. `fields` are the other cells of
    its row in a table, such as ratings. No model may read either.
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

    def __post_init__(self) -> None:
        check_sentence_count(len(self.sentences), f"document {self.id!r}")
        if not self.source:
            object.__setattr__(self, "source", self.id)

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def layers(self) -> frozenset[Layer]:
        present: dict[Layer, bool] = {
            "tags": all(sentence.tags is not None for sentence in self.sentences),
            "dependencies": all(sentence.heads is not None for sentence in self.sentences),
            "named-entities": all(sentence.types is not None for sentence in self.sentences),
            "relations": self.relations is not None,
            "coreference": self.chains is not None,
        }
        if self.grid:
            proper, types = self.grid.proper is not None, self.grid.types is not None
            present = {"grid": True, "tags": proper, "named-entities": types}
        return frozenset(layer for layer, found in present.items() if found)

    @cached_property
    def _digest(self) -> str:
        """Cover all that a component can read, which is more than `content_hash` does."""
        rest = (
            [(each.spaces, each.fine_tags, each.analyser) for each in self.sentences],
            [each.confidence for each in self.relations or ()],
            self.grid and (self.grid.entities, self.grid.frequencies.tolist()),
            (sorted(self.layers), self.language, self.fields),
        )
        return hashlib.sha256(ascii((content_hash([self]), rest)).encode()).hexdigest()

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

        Annotations travel with their sentences. A relation that reaches a sentence left out is
        dropped, and a chain keeps the mentions that remain. `shuffles` and `raw` are dropped.
        """
        places = {int(old): new for new, old in enumerate(indices)}
        relations = self.relations and tuple(
            replace(
                relation,
                arg1=_moved(relation.arg1, places),
                arg2=_moved(relation.arg2, places),
                connective=_moved(relation.connective, places),
            )
            for relation in self.relations
            if all(
                span.sentence in places
                for span in relation.arg1 + relation.arg2 + relation.connective
            )
        )
        chains = self.chains and tuple(
            Chain(chain.antecedent, tuple(sorted(kept)))
            for chain in self.chains
            if (kept := [Mention(places[m[0]], *m[1:]) for m in chain.mentions if m[0] in places])
        )
        sentences = tuple(self.sentences[old] for old in places)
        grid = self.grid and self.grid.select(list(places))
        return replace(
            self,
            sentences=sentences,
            relations=relations,
            chains=chains,
            grid=grid,
            shuffles=(),
            raw=None,
        )

    def rewritten(self, sentences: Iterable[Sentence]) -> Self:
        """Return the document with these sentences' words and spaces, and no annotation."""
        bare = tuple(Sentence(each.words, spaces=each.spaces) for each in sentences)
        return replace(
            self, sentences=bare, relations=None, chains=None, grid=None, shuffles=(), raw=None
        )

    def without(self, layers: Collection[Layer]) -> Self:
        """Return the document with these layers taken off."""
        sentences = self.sentences
        if "tags" in layers:
            sentences = tuple(
                replace(each, tags=None, fine_tags=None, analyser=None) for each in sentences
            )
        if "dependencies" in layers:
            sentences = tuple(
                replace(each, heads=None, labels=None, analyser=None) for each in sentences
            )
        if "named-entities" in layers:
            sentences = tuple(replace(sentence, types=None) for sentence in sentences)
        grid = self.grid and replace(
            self.grid,
            proper=None if "tags" in layers else self.grid.proper,
            types=None if "named-entities" in layers else self.grid.types,
        )
        return replace(
            self,
            sentences=sentences,
            grid=grid,
            shuffles=tuple(
                each.without(layers) if isinstance(each, Document) else each
                for each in self.shuffles
            ),
            relations=None if "relations" in layers else self.relations,
            chains=None if "coreference" in layers else self.chains,
        )


def check_sentence_count(count: int, place: str) -> None:
    """Refuse a document past the limit. A reader can call this as it goes, to refuse early."""
    if count > MAX_SENTENCES:
        raise CorpusError(
            f"{place} has more than {MAX_SENTENCES:,} sentences, the limit for one document; "
            "split it into several"
        )


def content_hash(documents: Iterable[Document]) -> str:
    """Return a SHA-256 of what was read, which line ends and file locations do not change."""
    digest = hashlib.sha256()
    for document in documents:
        parts = [repr((document.id, document.source, document.genre, document.split))]
        for sentence in document.sentences:
            parts += (sentence.text, *sentence.words, *(sentence.tags or ()))
            parts += (*(sentence.labels or ()), repr(sentence.heads), *(sentence.types or ()))
        for relation in document.relations or ():
            arguments = (relation.arg1, relation.arg2, relation.connective)
            parts += (relation.type, *relation.senses)
            parts += (repr([tuple(span) for span in spans]) for spans in arguments)
        for chain in document.chains or ():
            parts += (chain.antecedent, repr(list(map(tuple, chain.mentions))))
        if grid := document.grid:
            cells = (grid.rows.tolist(), grid.contents.tolist(), grid.role_sets)
            parts.append(repr((*cells, grid.proper, grid.types)))
        for each in document.shuffles:
            parts.append(content_hash([each]) if isinstance(each, Document) else repr(each))
        digest.update("\0".join(parts).encode(errors="surrogatepass"))
    return digest.hexdigest()


def _moved(spans: tuple[Span, ...], places: Mapping[int, int]) -> tuple[Span, ...]:
    return tuple(sorted(Span(places[sentence], start, end) for sentence, start, end in spans))
