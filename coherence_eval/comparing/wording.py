"""A contrast in words and cells, which the terminal and the page show alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import floor, log10
from typing import NamedTuple

from coherence_eval.comparing.contrast import Change, Contrast, Measure, Side

_MOST_NAMED = 8
_LEAST_SHOWN_P = 0.001


class Sheet(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    measures: list[Measure]


def verdict(contrast: Contrast) -> str:
    if not contrast.measures:
        return "Nothing can be compared, as no text has a score on both sides."
    if contrast.of == "runs":
        found = Counter(each.verdict for each in contrast.measures)
        total = f"{len(contrast.measures)} figure{'s' * (len(contrast.measures) > 1)}"
        if contrast.verdict == "undecided":
            return f"No difference between A and B is shown, in {total}."
        return f"B is worse than A in {found['worse']} of {total}, and better in {found['better']}."
    return {
        "worse": f"B is less coherent than A, as {contrast.model} measures it.",
        "better": f"B is more coherent than A, as {contrast.model} measures it.",
        "undecided": f"No difference between A and B is shown, as {contrast.model} measures it.",
    }[contrast.verdict]


def evidence(contrast: Contrast) -> Iterator[str]:
    """Yield the sentences that stand behind the verdict on texts."""
    if contrast.of == "runs" or not contrast.measures:
        return
    score = contrast.measures[0]
    basis = {
        "id": f"{_count(score.n, 'pair')} matched by id",
        "row": f"{_count(score.n, 'pair')} matched by their place in the files",
    }.get(contrast.paired_by or "", f"{_count(score.n, 'text')} in two groups")
    interval = f"95% interval {_interval(score)}, " * (score.low is not None)
    p = _p(score.p) if score.p < _LEAST_SHOWN_P else f"= {_p(score.p)}"
    difference = _signed(score.difference, score)
    yield f"B's mean less A's is {difference} ({interval}p {p}), over {basis}."
    if score.low is not None and score.high is not None:
        excludes_zero = score.low > 0 or score.high < 0
        if excludes_zero == (score.verdict == "undecided"):
            yield "The interval and p disagree, so the evidence is slight. The verdict goes by p."
    for each in contrast.measures:
        if each.at_equal_length and each.name == score.name and each.verdict != score.verdict:
            found = (
                "no difference is shown" if each.verdict == "undecided" else f"B is {each.verdict}"
            )
            yield f"At equal length {found}, so the texts' lengths may bear on this verdict."


def describe(side: Side, contrast: Contrast) -> str:
    if contrast.of == "runs":
        return f"{side.name} ({_count(side.texts, 'document')})"
    length = f", of {side.mean_sentences:.1f} sentences on average" if side.mean_sentences else ""
    scored = side.texts - len(side.unscored)
    return f"{side.name} ({scored:,} of {_count(side.texts, 'text')} scored{length})"


def omissions(contrast: Contrast) -> Iterator[str]:
    """Yield a sentence on each kind of thing that was left out or merged, naming the first few."""
    what = "figure" if contrast.of == "runs" else "id"
    for letter, side in (("A", contrast.a), ("B", contrast.b)):
        if own := side.unmatched:
            yield f"Only {letter} has {_count(len(own), what)}, left out: {_some(own)}."
        if own := side.repeated:
            yield f"{letter} repeats {_count(len(own), 'id')}, each averaged: {_some(own)}."
        reasons = Counter(each.reason for each in side.unscored).most_common()
        for reason, count in reasons[:_MOST_NAMED]:
            ids = _some([each.id for each in side.unscored if each.reason == reason])
            yield f"{letter} has {_count(count, 'text')} with no score ({reason}): {ids}."
        if rest := sum(count for _, count in reasons[_MOST_NAMED:]):
            yield f"{letter} has {_count(rest, 'text')} with no score for other reasons."


def sheets(contrast: Contrast) -> Iterator[Sheet]:
    for adjusted, title in ((False, "B against A"), (True, "At equal length")):
        own = [each for each in contrast.measures if each.at_equal_length == adjusted]
        if not own:
            continue
        rows = list(map(_cells, own))
        columns = [name for name in rows[0] if any(row[name] for row in rows)]
        yield Sheet(title, columns, [[row[name] for name in columns] for row in rows], own)


def changed(contrast: Contrast) -> Iterator[tuple[str, list[Change]]]:
    for verb, sign in (("fell", -1), ("rose", 1)):
        if own := [each for each in contrast.changes if sign * each.difference > 0]:
            yield f"The texts that {verb} most", own


def change_cells(change: Change, contrast: Contrast) -> list[str]:
    score = contrast.measures[0]
    figures = (_plain(change.a, score), _plain(change.b, score), _signed(change.difference, score))
    return [change.id, *figures]


def _cells(measure: Measure) -> dict[str, str]:
    counts = {"wins": measure.wins, "ties": measure.ties, "losses": measure.losses}
    return {
        "measure": measure.name + " in %" * (measure.unit == "rate"),
        "B is": "-" if measure.verdict == "undecided" else measure.verdict,
        "difference": _signed(measure.difference, measure),
        "95% interval": _interval(measure),
        "p": _p(measure.p),
        "A": _plain(measure.a, measure),
        "B": _plain(measure.b, measure),
        **{name: "" if count is None else f"{count:,}" for name, count in counts.items()},
    }


def _plain(value: float | None, measure: Measure, sign: str = "") -> str:
    if value is None:
        return ""
    if measure.unit == "rate":
        return f"{100 * value:{sign}.1f}"
    size = max(abs(each or 0) for each in (measure.difference, measure.low, measure.high))
    decimals = min(max(1 - floor(log10(size)), 2), 6) if size else 3
    return f"{value:{sign}.{decimals}f}"


def _signed(value: float | None, measure: Measure) -> str:
    return _plain(value, measure, "+" if value else "")


def _interval(measure: Measure) -> str:
    if measure.low is None:
        return ""
    return f"{_signed(measure.low, measure)} to {_signed(measure.high, measure)}"


def _p(p: float) -> str:
    return f"< {_LEAST_SHOWN_P}" if p < _LEAST_SHOWN_P else f"{p:.2g}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(name[:80] for name in names[:_MOST_NAMED]) + f" and {rest:,} more" * (rest > 0)
