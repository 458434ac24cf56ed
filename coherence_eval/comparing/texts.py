"""Comparing two sets of scored texts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from coherence_eval.base.arrays import FloatArray
from coherence_eval.base.errors import ModelError
from coherence_eval.comparing import measures
from coherence_eval.comparing.contrast import Change, Contrast, Measure, Side, Unscored

SCORE = "score"
_FEWEST = 10
_MOST_CHANGES = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Text:
    """What is kept of a scored text. `words` is None where only its saved score is at hand."""

    id: str
    model: str
    score: float | None
    sentences: int
    words: int | None = None
    aspects: Mapping[str, float] = field(default_factory=dict)
    reason: str | None = None
    warnings: Sequence[str] = ()
    excerpt: str = ""

    def value(self, name: str) -> float | None:
        return self.score if name == SCORE else self.aspects.get(name)


@dataclass(frozen=True)
class System:
    """One side's texts. They are `numbered` if they have no ids but their rows' numbers."""

    name: str
    texts: Sequence[Text]
    numbered: bool = False


Groups = dict[str, list[Text]]


def compare_texts(a: System, b: System, *, pair: bool = True) -> Contrast:
    """Texts that share an id on one side count as one, by their mean."""
    check_one_model([a, b])
    first, second = _by_id(a), _by_id(b)
    paired_by, warnings = _pairing(a, b, first, second) if pair else (None, [])
    if paired_by and len(a.texts) == len(b.texts) == 1:
        second = dict(zip(first, second.values(), strict=True))
    sides = [
        _side(own, groups, others if paired_by else groups)
        for own, groups, others in ((a, first, second), (b, second, first))
    ]
    aspects = dict.fromkeys(name for text in a.texts for name in text.aspects)
    has_words = all(text.words is not None for text in (*a.texts, *b.texts))
    found = [
        measure
        for name in (SCORE, *aspects)
        for measure in _measures(name, first, second, bool(paired_by), has_words)
    ]
    if found:
        warnings += _cautions(found, first, second, bool(paired_by))
    return Contrast(
        of="texts",
        verdict=found[0].verdict if found else "undecided",
        model=a.texts[0].model,
        paired_by=paired_by,
        a=sides[0],
        b=sides[1],
        measures=sorted(found, key=lambda each: each.at_equal_length),
        changes=_changes(first, second) if paired_by and found else [],
        warnings=[*warnings, *_passed_on("A", a), *_passed_on("B", b)],
    )


def check_one_model(systems: Sequence[System], chosen: str | None = None) -> None:
    """`chosen` is the model that is to score the rest."""
    models = [(each.name, sorted({text.model for text in each.texts})) for each in systems]
    said = [f"{name} is scored by {' and '.join(own)}" for name, own in models]
    if len({model for _, own in models for model in own} | ({chosen} - {None})) > 1:
        raise ModelError(
            f"{', and '.join(said + [f'--model is {chosen}'] * bool(chosen))}; each model has a "
            "scale of its own, so both sides need the same one"
        )


def _by_id(system: System) -> Groups:
    groups: Groups = defaultdict(list)
    for text in system.texts:
        groups[text.id].append(text)
    return dict(groups)


def _pairing(
    a: System, b: System, first: Groups, second: Groups
) -> tuple[Literal["id", "row"] | None, list[str]]:
    as_groups = "so the texts are compared as two groups, which needs more of them than pairs do"
    if len(a.texts) == len(b.texts) == 1:
        return "row", []
    if a.numbered or b.numbered:
        if first.keys() == second.keys():
            return "row", []
        return None, [f"The rows have no ids to pair them by (see --id-field), {as_groups}."]
    shared = len(first.keys() & second.keys())
    if 2 * shared >= min(len(first), len(second)):
        return "id", []
    return None, [
        f"A and B share {f'only {shared:,}' if shared else 'none'} of their ids, {as_groups}."
    ]


def _side(system: System, groups: Groups, others: Groups) -> Side:
    lengths = [text.sentences for text in system.texts if text.score is not None]
    return Side(
        name=system.name,
        texts=len(system.texts),
        mean_sentences=float(np.mean(lengths)) if lengths else None,
        unscored=[
            Unscored(id=text.id, reason=text.reason or "no reason was given")
            for text in system.texts
            if text.score is None
        ],
        unmatched=[name for name in groups if name not in others],
        repeated=[name for name, texts in groups.items() if len(texts) > 1],
    )


def _rows(name: str, groups: Groups, has_words: bool = False) -> dict[str, FloatArray]:
    """Return, for each id that has this figure, its mean and then the logarithms of its lengths."""
    rows = {}
    for key, texts in groups.items():
        own = [
            [value, *np.log1p([text.sentences, *[text.words or 0] * has_words])]
            for text in texts
            if text.score is not None and (value := text.value(name)) is not None
        ]
        if own:
            rows[key] = np.mean(own, axis=0)
    return rows


def _measures(
    name: str, first: Groups, second: Groups, are_paired: bool, has_words: bool
) -> Iterator[Measure]:
    rows = [_rows(name, groups, has_words) for groups in (first, second)]
    # Sorted, so that the order of a file's rows changes nothing.
    ids = [sorted(rows[0].keys() & rows[1].keys() if are_paired else own) for own in rows]
    if not all(ids):
        return
    a, b = (np.array([own[key] for key in keys]) for own, keys in zip(rows, ids, strict=True))
    yield (measures.paired if are_paired else measures.unpaired)(name, a[:, 0], b[:, 0])
    adjust = measures.paired_at_equal_length if are_paired else measures.unpaired_at_equal_length
    if adjusted := adjust(name, a[:, 0], b[:, 0], a[:, 1:], b[:, 1:]):
        yield adjusted


def _cautions(
    found: Sequence[Measure], first: Groups, second: Groups, are_paired: bool
) -> Iterator[str]:
    score = found[0]
    size = score.n if are_paired else min(len(_rows(SCORE, own)) for own in (first, second))
    if size < _FEWEST:
        what = f"{size} pair{'s' * (size > 1)}" if are_paired else f"a side of {size}"
        yield (
            f"With only {what}, the interval is not to be trusted, and a real difference can "
            f"well go unnoticed. Use at least {_FEWEST}, and better a few hundred."
        )
    elif not any(each.at_equal_length for each in found):
        yield "The lengths differ by the same amount everywhere, so they cannot be accounted for."


def _changes(first: Groups, second: Groups) -> list[Change]:
    a, b = _rows(SCORE, first), _rows(SCORE, second)
    ids = [key for key in a if key in b]
    gains = measures.gains(*(np.array([own[key][0] for key in ids]) for own in (a, b)))
    fell, rose = (
        [row for row in np.argsort(own, kind="stable")[:_MOST_CHANGES] if own[row] < 0]
        for own in (gains, -gains)
    )
    return [
        Change(
            id=(key := ids[row]),
            a=a[key][0],
            b=b[key][0],
            difference=gains[row],
            texts=(first[key][0].excerpt, second[key][0].excerpt),
        )
        for row in (*fell, *rose)
    ]


def _passed_on(letter: str, system: System) -> Iterator[str]:
    if warned := [text for text in system.texts if text.warnings]:
        more = f" {letter} has {len(warned):,} texts with a warning." * (len(warned) > 1)
        yield f"In {letter}, text {warned[0].id}: {warned[0].warnings[0]}.{more}"
