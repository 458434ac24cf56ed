"""Parsing documents. Each sentence, and each ordered pair of them, is worked on once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coherence_eval import PARAGRAPHS, Document, Relation, Span
from coherence_eval_plugins.engines.annotating.notes import Notes, notes_on, once_each
from coherence_eval_plugins.engines.parsing.arguments import Runs
from coherence_eval_plugins.engines.parsing.links import Linker, Neighbours, Text
from coherence_eval_plugins.engines.parsing.weights import Weights
from coherence_eval_plugins.engines.parsing.within import Connective, find_connectives
from coherence_eval_plugins.support.senses import OWN_TYPES

_FARTHEST_ARG1 = 3


def text_of(
    document: Document, notes: Sequence[Notes], connectives: Sequence[Sequence[Connective]]
) -> Text:
    pointing = [[each.name for each in own if not each.arg1] for own in connectives]
    if not (paragraphs := document.layer(PARAGRAPHS.name)):
        return Text(notes, pointing)
    firsts = {each.spans[0].sentence for each in paragraphs}
    return Text(notes, pointing, [row in firsts for row in range(len(notes))])


@dataclass(frozen=True)
class Parser:
    weights: Weights
    linker: Linker
    model: str
    fill_gaps: bool

    def parse(self, documents: Sequence[Document]) -> Iterator[tuple[Relation, ...]]:
        texts = self._read(documents)
        for text, links in zip(texts, self.linker.neighbours(texts), strict=True):
            found: list[Relation] = []
            for row, own in enumerate(self._connectives(text.notes)):
                found += (_explicit(c, row, _spans(row, c.arg1)) for c in own if c.arg1)
                if row:  # A connective that points back from the first has nothing to point to.
                    found += self._leading(
                        text, row, links[row - 1], [c for c in own if not c.arg1]
                    )
            yield tuple(sorted(found, key=lambda each: (each.arg2, each.arg1, each.connective)))

    def follows(self, document: Document) -> list[float]:
        (text,) = self._read([document])
        return [self.linker.follows(text, row - 1, row) for row in range(1, len(document))]

    def _read(self, documents: Sequence[Document]) -> list[Text]:
        both = zip(documents, notes_on(documents, self.model), strict=True)
        return [text_of(each, notes, self._connectives(notes)) for each, notes in both]

    def _connectives(self, sentences: Sequence[Notes]) -> list[list[Connective]]:
        own = self.weights.lexicon, self.weights.use, self.weights.sense
        return once_each(
            sentences, self.weights, lambda new: (find_connectives(n.tree, *own) for n in new)
        )

    def _leading(
        self, text: Text, row: int, link: Neighbours, pointing: Sequence[Connective]
    ) -> Iterator[Relation]:
        """Yield the relations that lead into this sentence from earlier ones."""
        related = link.is_there(signalled=bool(pointing))
        for each in pointing:
            earlier = row - 1 if related else self._farther_back(text, row)
            yield _explicit(each, row, _whole(text, earlier), link.ceiling)
        if related and (link.sense == "Hypophora" or not pointing):
            yield _between(text, row, link.sense, link.confidence)
        elif self.fill_gaps and not related and not (pointing and row == 1):
            yield _between(text, row, *link.filler())

    def _farther_back(self, text: Text, row: int) -> int:
        earlier = range(row - 2, max(-1, row - 1 - _FARTHEST_ARG1), -1)
        return max(earlier, key=lambda each: self.linker.follows(text, each, row), default=0)


def _explicit(
    connective: Connective, row: int, arg1: tuple[Span, ...], ceiling: float = 1
) -> Relation:
    return Relation(
        type="Explicit",
        senses=(connective.sense,),
        arg1=arg1,
        arg2=_spans(row, connective.arg2),
        connective=_spans(row, connective.words),
        confidence=min(connective.confidence, ceiling),
    )


def _between(text: Text, row: int, sense: str, confidence: float) -> Relation:
    return Relation(
        type=sense if sense in OWN_TYPES else "Implicit",
        senses=(sense,),
        arg1=_whole(text, row - 1),
        arg2=_whole(text, row),
        confidence=confidence,
    )


def _whole(text: Text, row: int) -> tuple[Span, ...]:
    return (Span(row, 0, text.notes[row].tree.size),)


def _spans(row: int, runs: Runs) -> tuple[Span, ...]:
    return tuple(Span(row, start, end) for start, end in runs)
