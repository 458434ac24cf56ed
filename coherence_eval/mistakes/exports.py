"""Cases as JSON Lines, CSV or a page. The first two can be read as a corpus of `preferences`."""

import csv
import io
import json
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from coherence_eval.data.documents import Document
from coherence_eval.mistakes.reasons import Reason
from coherence_eval.mistakes.rebuilding import Case
from coherence_eval.report.formats import no_formula
from coherence_eval.report.page import render

_MOST_REASONS = 10


class Line(NamedTuple):
    """A sentence as it is shown. It `differs` if the other text lacks it, or has it elsewhere."""

    label: str
    text: str
    differs: bool


def sides(case: Case) -> tuple[list[Line], list[Line]]:
    """Return the better text and the worse. A shuffled sentence keeps its number.

    In a shuffle, a sentence differs if it no longer follows the one that it did.
    """
    better, worse = ([each.text for each in own.sentences] for own in (case.better, case.worse))
    if case.order:
        steps = zip((-1, *case.order), case.order, strict=False)
        return (
            [Line(f"S{n}", text, False) for n, text in enumerate(better, 1)],
            [Line(f"S{own + 1}", better[own], own != before + 1) for before, own in steps],
        )
    blocks = SequenceMatcher(None, better, worse, autojunk=False).get_matching_blocks()
    shared = [
        {n for block in blocks for n in range(block[side], block[side] + block.size)}
        for side in (0, 1)
    ]
    first, second = (
        [Line(str(n + 1), text, bool(same) and n not in same) for n, text in enumerate(texts)]
        for texts, same in zip((better, worse), shared, strict=True)
    )
    return first, second


def main_reasons(case: Case) -> tuple[Sequence[Reason], float]:
    """Return the weightiest reasons, and the effect of all the others together."""
    return case.reasons[:_MOST_REASONS], sum(each.effect for each in case.reasons[_MOST_REASONS:])


def as_jsonl(cases: Sequence[Case], title: str) -> str:
    return "".join(json.dumps(_row(each)) + "\n" for each in cases)


def as_csv(cases: Sequence[Case], title: str) -> str:
    text, rows = io.StringIO(), list(map(_row, cases))
    writer = csv.writer(text)
    writer.writerows(map(list, rows[:1]))
    for row in rows:
        cells = (json.dumps(e) if isinstance(e, list | dict) else e for e in row.values())
        writer.writerow(map(no_formula, cells))
    return text.getvalue()


def as_page(cases: Sequence[Case], title: str) -> str:
    return render("errors.html.jinja", cases=cases, title=title, sides=sides, reasons=main_reasons)


EXPORTS = {"jsonl": as_jsonl, "csv": as_csv, "html": as_page}


def _row(case: Case) -> dict[str, Any]:
    verdict, (reasons, rest) = case.verdict, main_reasons(case)
    row = {
        "number": case.number,
        **verdict.outcome.model_dump(
            include={"task", "model", "slice", "document", "source", "fold"}
        ),
        "rival": case.rival,
        "verdict": verdict.word,
        "better_score": verdict.scores[0],
        "worse_score": verdict.scores[1],
    }
    if other := verdict.other:
        row |= {
            "other_model": other.outcome.model,
            "other_verdict": other.word,
            "other_better_score": other.scores[0],
            "other_worse_score": other.scores[1],
        }
    return row | {
        "order": case.order and list(case.order),
        "better": _text(case.better),
        "worse": _text(case.worse),
        "reasons": [each._asdict() | {"effect": each.effect} for each in reasons],
        "effect_of_the_rest": rest if reasons else None,
    }


def _text(document: Document) -> str:
    """It has a sentence on each line, so that `--sentences lines` reads the same ones."""
    return "\n".join(sentence.text for sentence in document.sentences)
