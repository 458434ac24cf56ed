"""Writing scores as they come, so that memory stays flat. Users' text stays text in each format."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from typing import Any

from coherence_eval.base.printable import printable
from coherence_eval.data.text_score import Link, TextScore
from coherence_eval.report.formats import no_formula

_WIDTH = 100
_LINK_COLUMNS = list(Link.model_fields)
_TEXT_COLUMNS = [name for name in TextScore.model_fields if name not in ("links", "percentile")]


def as_table(texts: Iterable[TextScore]) -> Iterator[str]:
    for number, text in enumerate(texts):
        if not number or text.links is not None:
            heading = f"{'score':>8}  percentile  sentences  {'model':{len(text.model)}}  id\n"
            yield "\n" + heading if number else heading
        score = "n/a" if text.score is None else f"{text.score:.3f}"
        rank = "n/a" if text.percentile is None else f"{text.percentile:.0f}"
        row = f"{score:>8}  {rank:>10}  {text.sentences:>9,}  {text.model:5}  {text.id}"
        yield printable(row + f" ({text.reason})" * bool(text.reason)).replace("\n", " ") + "\n"
        for link in text.links or ():
            if link.position == 1:
                yield "\n" + _numbered(1, link.first)
            flag = "WEAK" if link.weak else "|"
            yield printable(f"{link.share:+8.3f}  {flag} {_describe(link)}\n")
            yield _numbered(link.position + 1, link.second)


def _numbered(number: int, sentence: str) -> str:
    indents: dict[str, Any] = {"initial_indent": f"{number:>7}.  ", "subsequent_indent": " " * 10}
    return textwrap.fill(printable(sentence), _WIDTH, **indents) + "\n"


def _describe(link: Link) -> str:
    relation = (
        [link.relation + f" ({link.connective})" * bool(link.connective)] if link.relation else []
    )
    carried = f"carries {', '.join(link.entities)}" if link.entities else "carries nothing"
    follows = [] if link.follows is None else [f"follows {link.follows:.0%}"]
    return "; ".join([*follows, *relation, carried])


def as_jsonl(texts: Iterable[TextScore]) -> Iterator[str]:
    for text in texts:
        yield json.dumps(text.model_dump(exclude={"links"} if text.links is None else None)) + "\n"


def as_csv(texts: Iterable[TextScore]) -> Iterator[str]:
    """With links there is a row for each, and one for a text that has none."""
    for number, text in enumerate(texts):
        columns = _TEXT_COLUMNS + _LINK_COLUMNS * (text.links is not None) + ["percentile"]
        links = [dict(link) | {"entities": " ".join(link.entities)} for link in text.links or ()]
        rows = ([(dict(text) | link).get(name) for name in columns] for link in links or [{}])
        writer = csv.writer(lines := io.StringIO(), lineterminator="\n")
        writer.writerows([columns] * (not number))
        writer.writerows(map(no_formula, row) for row in rows)
        yield lines.getvalue()


def as_html(texts: Iterable[TextScore]) -> Iterator[str]:
    from jinja2 import Environment

    environment = Environment(autoescape=True, trim_blocks=True, keep_trailing_newline=True)
    template = files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    parts = environment.from_string(template).generate(
        texts=texts, describe=_describe, pieces=_pieces
    )
    return map(printable, parts)


def _pieces(link: Link) -> list[str]:
    """Cut the second sentence so that every other piece is a word that was carried over."""
    words = "|".join(map(re.escape, link.entities))
    return re.split(rf"(?<!\w)({words})(?!\w)", link.second) if words else [link.second]


FORMATS: dict[str, Callable[[Iterable[TextScore]], Iterator[str]]] = {
    "table": as_table,
    "jsonl": as_jsonl,
    "csv": as_csv,
    "html": as_html,
}
