"""Training the tree parser on documents with clauses and trees."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from coherence_eval import CorpusError, Document, Span, track
from coherence_eval_plugins.engines.annotating.fitting import Input, Lesson, Schedule, fit
from coherence_eval_plugins.engines.annotating.network import Network, Vocabulary
from coherence_eval_plugins.engines.annotating.notes import Notes, notes_on
from coherence_eval_plugins.engines.cohesion.model import gists, shipped
from coherence_eval_plugins.engines.rhetoric.inputs import (
    BETWEEN_CLASSES,
    WITHIN_CLASSES,
    Bounds,
    Piece,
    clause_bounds,
    pieces,
)
from coherence_eval_plugins.engines.rhetoric.trees import AHEAD, FAR, REACH
from coherence_eval_plugins.support.layers import RST

# Chosen on GUM's dev split.
WITHIN = Schedule(width=64, epochs=10)
BETWEEN = Schedule(width=64, epochs=8, rate=0.03, blind=0.3)
_FEWEST_USES, _SENTENCES_IN_A_STEP = 4, 16

Question = tuple[list[tuple[int, int]], int]
"""Some options, each an example and a class, and the place of the right one."""


class Text(NamedTuple):
    """`links` has each clause's relation and head."""

    notes: Sequence[Notes]
    bounds: Sequence[Bounds]
    links: dict[Span, tuple[str, Span]]


def train(documents: Sequence[Document], model: str) -> dict[str, Network]:
    texts = [
        Text(
            notes_on([each], model)[0],
            clause_bounds(each),
            {spans[0]: (label, spans[-1]) for label, spans in each.layer(RST.name) or ()},
        )
        for each in track(documents, "Analysing", len(documents))
    ]
    inner, outer = (
        sorted({r for t in texts for a, (r, b) in t.links.items() if (a[0] == b[0]) == together})
        for together in (True, False)
    )
    if not (inner and outer):
        raise CorpusError("the training documents need links within sentences and between them")
    return {"within": _fit_within(texts, inner), "between": _fit_between(texts, outer)}


def _lesson(inputs: Mapping[str, Input], questions: Sequence[Question], classes: int) -> Lesson:
    options = [example * classes + own for each, _ in questions for example, own in each]
    sizes = np.array([len(each) for each, _ in questions], np.int64)
    starts, right = sizes.cumsum() - sizes, np.zeros(len(options), bool)
    right[starts + np.array([place for _, place in questions], np.int64)] = True
    return Lesson(inputs, np.array(options, np.int64), starts, right)


def _naming(example: int, relation: str, classes: Sequence[str], first: int) -> Question:
    return [(example, each) for each in range(first, len(classes))], classes.index(relation) - first


def _fit_within(texts: Sequence[Text], relations: Sequence[str]) -> Network:
    classes = [*WITHIN_CLASSES, *relations]
    every = [
        (piece, [Span(row, *bounds[each]) for each in piece.clauses], text.links)
        for text in texts
        for row, (notes, bounds) in enumerate(zip(text.notes, text.bounds, strict=True))
        for piece in (pieces(notes, bounds) if len(bounds) > 1 else ())
    ]
    own = Vocabulary.of((names for piece, *_ in every for names in piece.own), _FEWEST_USES)
    pair = Vocabulary.of((names for piece, *_ in every for names in piece.pairs), _FEWEST_USES)

    def lesson(
        batch: Sequence[tuple[Piece, list[Span], Mapping[Span, tuple[str, Span]]]],
    ) -> Lesson:
        questions, example = list[Question](), 0
        for _, spans, links in batch:
            for place, span in enumerate(spans):
                relation, head = links.get(span, ("", span))
                right = spans.index(head) if head in spans else place
                questions.append(([(example + each, 0) for each in range(len(spans))], right))
                if right != place:
                    questions.append(_naming(example + right, relation, classes, 1))
                example += len(spans)
        firsts = accumulate((len(spans) for _, spans, _ in batch), initial=0)
        sides = np.hstack([np.add(p.sides(), n) for (p, *_), n in zip(batch, firsts, strict=False)])
        rows = own.rows(names for piece, *_ in batch for names in piece.own)
        inputs = {
            "clause": Input(rows, sides[0]),
            "head": Input(rows, sides[1]),
            "pair": Input(pair.rows(names for piece, *_ in batch for names in piece.pairs)),
        }
        return _lesson(inputs, questions, len(classes))

    starts = range(0, len(every), _SENTENCES_IN_A_STEP)
    lessons = (lesson(every[start : start + _SENTENCES_IN_A_STEP]) for start in starts)
    vocabularies = {"clause": own, "head": own, "pair": pair}
    return fit(lessons, vocabularies, classes, WITHIN, "Learning links within sentences")


def _fit_between(texts: Sequence[Text], relations: Sequence[str]) -> Network:
    classes = [*BETWEEN_CLASSES, *relations]
    own = Vocabulary.of((each.names for t in texts for each in gists(t.notes)), 2 * _FEWEST_USES)
    lessons = (each for text in texts for each in _lessons_between(text, own, classes))
    vocabularies = {"sentence": own, "head": own}
    return fit(lessons, vocabularies, classes, BETWEEN, "Learning links between sentences")


def _lessons_between(text: Text, names: Vocabulary, classes: Sequence[str]) -> Iterator[Lesson]:
    notes, count = text.notes, len(text.notes)
    leaving = {a[0]: (r, b[0]) for a, (r, b) in reversed(text.links.items()) if a[0] != b[0]}
    # The last row is blank, for the head of a link far back.
    rows = names.rows([*(each.names for each in gists(notes)), ()])
    for start in range(0, count if count > 1 else 0, _SENTENCES_IN_A_STEP):
        examples, questions = list[tuple[int, int]](), list[Question]()
        for row in range(start, min(count, start + _SENTENCES_IN_A_STEP)):
            heads = {step: row - step for step in range(1, min(row, REACH) + 1)} | {FAR: count}
            heads |= {AHEAD: row + 1} if row + 1 < count else {}
            relation, head = leaving.get(row, ("", -REACH - 1))
            right = list(heads).index(AHEAD if head > row else min(row - head, FAR))
            questions.append((list(enumerate(heads, len(examples))), right))
            if relation:
                questions.append(_naming(len(examples) + right, relation, classes, FAR + 1))
            examples += ((row, each) for each in heads.values())
        dependents, others = np.array(examples).T
        pairs = ((notes[min(each)], notes[min(max(each), count - 1)]) for each in examples)
        states = np.array([each.state for each in shipped().bonds(pairs)], np.float32)
        used, places = np.unique([dependents, others], return_inverse=True)
        inputs = {
            "sentence": Input(rows[used], places[0]),
            "head": Input(rows[used], places[1]),
            "back": Input(states * (others < dependents)[:, None]),
            "ahead": Input(states * ((dependents < others) & (others < count))[:, None]),
        }
        yield _lesson(inputs, questions, len(classes))
