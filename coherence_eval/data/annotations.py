"""The items that layers hold, each placed by the words that it covers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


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


class Mark(NamedTuple):
    """A label on some spans, such as a clause or a link between two. The spans keep their order."""

    label: str
    spans: tuple[Span, ...]


class Chain(NamedTuple):
    """Mentions of one thing, as coreference annotation gives them. A `head` may be -1: unmarked.

    `antecedent` is the text of the mention that introduced it. That is part of the annotation,
    so it stays the same in every order and window.
    """

    antecedent: str
    mentions: tuple[Mention, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """A discourse relation in the style of the Penn Discourse Treebank.

    `type` is Explicit, Implicit, AltLex, AltLexC, EntRel, NoRel or Hypophora. A sense is dotted,
    such as `Comparison.Concession`; the last three types are their own sense. `confidence` is a
    parser's estimate of the probability that the relation is there.
    """

    type: str
    senses: tuple[str, ...]
    arg1: tuple[Span, ...]
    arg2: tuple[Span, ...]
    connective: tuple[Span, ...] = ()
    confidence: float = field(default=1.0, compare=False)

    @property
    def crosses_sentences(self) -> bool:
        """Whether its two arguments together touch more than one sentence."""
        return len({span.sentence for span in self.arg1 + self.arg2}) > 1


def span_faults(spans: Iterable[Span | Mention], lengths: Sequence[int]) -> Iterator[str]:
    """Say which spans do not fit sentences with these numbers of words."""
    for span in spans:
        row, start, end, *head = span
        if not (0 <= row < len(lengths) and 0 <= start < end <= lengths[row]):
            yield f"{span} is empty, or lies outside its sentence"
        elif head and not start <= head[0] < end:
            yield f"the head of {span} lies outside it"
