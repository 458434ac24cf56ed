"""The explanation page: texts as they were written, with their scores and weak places."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from coherence_eval.data.text_score import TextScore, tracks_entities
from coherence_eval.scoring.page.key import Key, relation_name
from coherence_eval.scoring.page.rendering import render
from coherence_eval.scoring.page.view import Row, TextView, along


def as_page(texts: Iterable[TextScore], *, numbered: bool = False) -> Iterator[str]:
    """`numbered` says that the ids are the numbers of a table's rows."""
    key, rows, sections = Key(), [], []
    for number, text in enumerate(texts, 1):
        view = TextView(text, f"t{number}", f"Row {text.id}" if numbered else text.id)
        key.note(view)
        rows.append(Row.of(view))
        # The overview comes first, so each text waits for it, as markup and not as a document.
        sections.append(_section(view, "key"))
    scores = [row.score for row in rows if row.score is not None]
    yield from render(
        "scoring/page/page.html.jinja",
        rows=rows,
        sections=sections,
        key=key,
        numbered=numbered,
        scored=len(scores),
        mean=sum(scores) / len(scores) if scores else None,
    )


def as_notebook_cell(text: TextScore) -> str:
    # Links within one cell must not lead into another.
    anchor = "t" + sha256(ascii(text).encode()).hexdigest()[:8]
    key, view = Key(), TextView(text, anchor, f"Text {text.id}".strip())
    key.note(view)
    values = {"section": _section(view, f"{anchor}-key"), "key_anchor": f"{anchor}-key", "key": key}
    return "".join(render("scoring/page/cell.html.jinja", **values))


def _section(view: TextView, key_anchor: str) -> str:
    helpers = {"along": along, "relation_name": relation_name, "tracks_entities": tracks_entities}
    return "".join(
        render("scoring/page/text.html.jinja", view=view, key_anchor=key_anchor, **helpers)
    )
