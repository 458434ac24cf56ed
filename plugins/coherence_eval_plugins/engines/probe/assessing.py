"""From a text's measures to its aspects, its findings and the scores of its parts."""

from collections.abc import Iterator, Sequence

import numpy as np

from coherence_eval import Assessment, Block, FloatArray, PartScore, Weakness
from coherence_eval_plugins.engines.probe.faults import (
    EXPECTED_AT_A_HEADING,
    KINDS,
    WITH_ANOTHER_SENTENCE,
    message,
)
from coherence_eval_plugins.engines.probe.heads import Measures, Scale

_PASSAGE = 8
"""The sentences in a text of the usual length."""

_LONG_FROM = 12


def assess(scale: Scale, measures: Measures, blocks: Sequence[Block]) -> Assessment:
    return Assessment(
        aspects=scale.aspects(measures),
        weaknesses=list(_weaknesses(scale, measures, blocks)),
        parts=list(_parts(sentence_scores(scale, measures), blocks)),
    )


def sentence_scores(scale: Scale, measures: Measures) -> FloatArray:
    """Their mean is the text's score. What the traits add belongs to all sentences alike."""
    costs = scale.costs(measures).sum(axis=1)
    return np.asarray(scale.score(measures.summary()) + costs.mean() - costs)


def evidence(scale: Scale, measures: Measures) -> FloatArray:
    """Return each sentence's cost. A longer text has more to be wrong about, so it counts less."""
    length = len(measures.odds) / _PASSAGE
    return np.asarray(scale.costs(measures).sum(axis=1) / length ** (0.5 if length < 1 else 0.15))


def _weaknesses(scale: Scale, measures: Measures, blocks: Sequence[Block]) -> Iterator[Weakness]:
    """Mark the sentences that cost most. Two neighbours with one fault make one finding."""
    costs = evidence(scale, measures)
    openings = {row for each in blocks if each.kind == "heading" for row in each.sentences}
    openings |= {row + 1 for row in openings}
    pending = None
    for row in np.flatnonzero(costs >= scale.mark_from).tolist():
        found = _weakness(measures, row, float(scale.confidence(costs[row])))
        if row in openings and found.kind in EXPECTED_AT_A_HEADING:
            continue
        if pending and (pending.first + 1, pending.kind, None) == (row, found.kind, found.other):
            surer = max(pending, found, key=lambda each: each.confidence)
            found = surer.model_copy(update={"first": pending.first, "last": row})
        elif pending:
            yield pending
        pending = found
    if pending:
        yield pending


def _weakness(measures: Measures, row: int, confidence: float) -> Weakness:
    possible = [each for each in KINDS if row or each not in WITH_ANOTHER_SENTENCE]
    kind = max(possible, key=dict(zip(KINDS, measures.odds[row], strict=True)).__getitem__)
    other = int(measures.nearest[row]) if kind in WITH_ANOTHER_SENTENCE else None
    return Weakness(
        kind=kind,
        first=row,
        last=row,
        other=other,
        message=message(kind, confidence, other),
        confidence=round(confidence, 2),
    )


def _parts(scores: FloatArray, blocks: Sequence[Block]) -> Iterator[PartScore]:
    """A section runs from its heading to the next one of the same rank or a higher."""
    if len(scores) < _LONG_FROM:
        return
    paragraphs = [each.sentences for each in blocks if each.sentences and each.kind != "heading"]
    sections, ends = [], dict.fromkeys({each.level for each in blocks}, len(scores))
    for heading in (each for each in reversed(blocks) if each.kind == "heading" and each.sentences):
        sections.append(range(heading.sentences.start, ends[heading.level]))
        ends |= {level: heading.sentences.start for level in ends if level >= heading.level}
    for kind, parts in (("section", sections[::-1]), ("paragraph", paragraphs)):
        for rows in (each for each in parts if len(each) < len(scores)):
            mean = float(scores[rows.start : rows.stop].mean())
            yield PartScore(kind=kind, first=rows[0], last=rows[-1], score=mean)
