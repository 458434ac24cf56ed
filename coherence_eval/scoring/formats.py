"""Writing scores as they come, so that memory stays flat. Users' text stays text in each format."""

import csv
import io
import json
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.printable import printable
from coherence_eval.data.text_score import Link, TextScore, aspect_columns, tracks_entities
from coherence_eval.report.formats import no_formula
from coherence_eval.scoring.page import as_page

_WIDTH = 100
_TEXT_COLUMNS = ["id", "score", "sentences", "model", "reason"]
_LINK_COLUMNS = list(Link.model_fields)
_MOST_HELD_BACK = 10_000


def as_table(texts: Iterable[TextScore]) -> Iterator[str]:
    aspects, texts = _with_aspects(texts)
    widths = {name: max(len(name), 6) for name in aspects}
    for number, text in enumerate(texts):
        if not number or text.links is not None:
            names = "".join(f"{name:>{width}}  " for name, width in widths.items())
            heading = f"{'score':>8}  percentile  sentences  {names}{'model':{len(text.model)}}  id"
            yield "\n" * bool(number) + _line(heading)
        score, rank = _number(text.score, 3), _number(text.percentile, 0)
        own = "".join(f"{_number(text.aspects.get(n), 2):>{w}}  " for n, w in widths.items())
        row = f"{score:>8}  {rank:>10}  {text.sentences:>9,}  {own}{text.model:5}  {text.id}"
        row += "".join(f"  {name}={_as_cell(value)}" for name, value in text.kept.items())
        yield _line(row + f" ({text.reason})" * bool(text.reason))
        yield from _links(text)
        name = text._file or text.id
        yield from (_line(f"{name}: warning: {each}") for each in text.warnings)
        for each in text.findings:
            about = f"[{each.kind}, {each.confidence:.0%}]"
            yield _line(f"{name}:{each.line}:{each.column}: {each.message} {about}")


def _number(value: float | None, digits: int) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def _line(text: str) -> str:
    return printable(text).replace("\n", " ") + "\n"


def _with_aspects(texts: Iterable[TextScore]) -> tuple[list[str], Iterator[TextScore]]:
    """Return the names of the model's aspects, which the first scored text shows, and all texts."""
    rest, first = iter(texts), []
    try:
        for text in islice(rest, _MOST_HELD_BACK):
            first.append(text)
            if text.score is not None:
                break
    except CohEvalError as error:
        return [], chain(first, _raising(error))
    return list(first[-1].aspects) if first else [], chain(first, rest)


def _raising(error: Exception) -> Iterator[TextScore]:
    yield from ()
    raise error


def _links(text: TextScore) -> Iterator[str]:
    # Every text has its fifth of weak links, so they are flagged only for want of findings.
    has_findings = bool(text.aspects or text.findings)
    with_entities = tracks_entities(text)
    for link in text.links or ():
        if link.position == 1:
            yield "\n" + _numbered(1, link.first)
        flag = "WEAK" if link.weak and not has_findings else "|"
        yield _line(f"{link.share:+8.3f}  {flag} {_describe(link, with_entities)}".rstrip())
        yield _numbered(link.position + 1, link.second)
    if text.links and (text.findings or text.warnings):
        yield "\n"


def _numbered(number: int, sentence: str) -> str:
    indents: dict[str, Any] = {"initial_indent": f"{number:>7}.  ", "subsequent_indent": " " * 10}
    return textwrap.fill(printable(sentence), _WIDTH, **indents) + "\n"


def _describe(link: Link, with_entities: bool) -> str:
    relation = (
        [link.relation + f" ({link.connective})" * bool(link.connective)] if link.relation else []
    )
    carried = f"carries {', '.join(link.entities)}" if link.entities else "carries nothing"
    follows = [] if link.follows is None else [f"follows {link.follows:.0%}"]
    return "; ".join([*follows, *relation, *[carried] * with_entities])


def as_jsonl(texts: Iterable[TextScore]) -> Iterator[str]:
    for text in texts:
        row = text.model_dump(exclude={"kept", "links"} if text.links is None else {"kept"})
        yield json.dumps(row | _kept(text), default=str) + "\n"


def as_csv(texts: Iterable[TextScore]) -> Iterator[str]:
    """With links there is a row for each, and one for a text that has none."""
    aspects, texts = _with_aspects(texts)
    for number, text in enumerate(texts):
        columns = _TEXT_COLUMNS + _LINK_COLUMNS * (text.links is not None) + ["percentile"]
        columns += [*(f"aspects.{name}" for name in aspects), "findings", "warnings", *_kept(text)]
        findings = [each.model_dump() for each in text.findings] or None
        cells = dict(text) | aspect_columns(text) | {"warnings": " | ".join(text.warnings)}
        cells |= {k: _as_cell(v) for k, v in ({"findings": findings} | _kept(text)).items()}
        links = [dict(link) | {"entities": " ".join(link.entities)} for link in text.links or ()]
        rows = [[(cells | link).get(name) for name in columns] for link in links or [{}]]
        writer = csv.writer(lines := io.StringIO(), lineterminator="\n")
        writer.writerows(map(no_formula, row) for row in [columns] * (not number) + rows)
        yield lines.getvalue()


def _kept(text: TextScore) -> dict[str, Any]:
    """A copied column keeps its name, unless the row has one of that name."""
    taken = {*TextScore.model_fields, *_LINK_COLUMNS}
    return {"input." * (name in taken) + name: value for name, value in text.kept.items()}


def _as_cell(value: Any) -> Any:
    is_nested = isinstance(value, list | dict)
    return json.dumps(value, ensure_ascii=False, default=str) if is_nested else value


FORMATS: dict[str, Callable[[Iterable[TextScore]], Iterator[str]]] = {
    "table": as_table,
    "jsonl": as_jsonl,
    "csv": as_csv,
    "html": as_page,
}
