"""`report.html`: one file with no script, which asks the network for nothing."""

import base64
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from coherence_eval.base.printable import printable
from coherence_eval.data.exhibits import Heatmap
from coherence_eval.data.results import Results
from coherence_eval.report import words
from coherence_eval.report.formats import table_files
from coherence_eval.report.portable import portable_spec
from coherence_eval.report.sections import Item, Section, build_sections
from coherence_eval.report.sheets import unit_of

if TYPE_CHECKING:
    from coherence_eval.report.heatmaps import Shades

_LABELS = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX", "svg": "SVG"}
_MEDIA_TYPES = {"csv": "text/csv", "svg": "image/svg+xml"}


def render_page(results: Results, sections: Sequence[Section]) -> str:
    return render(
        "page.html.jinja",
        results=results,
        sections=sections,
        spec=portable_spec(results.spec),
        parts=_parts(results),
        downloads=_downloads,
        shades=_shades,
        unit_of=unit_of,
        width_of=lambda svg: round(float(re.findall(r'width="([\d.]+)pt"', svg[:400])[0])),
    )


def render_notebook(results: Results) -> str:
    """Return the tables that the terminal would print, as HTML for a notebook's cell."""
    return render("notebook.html.jinja", results=results, sections=build_sections(results))


def render(template: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("coherence_eval.report", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return printable(environment.get_template(template).render(words=words, **values))


def _parts(results: Results) -> dict[str, str]:
    """Return the summaries of the models' components, which `terms` holds as KIND.NAME."""
    found = (re.fullmatch(r"(?!tasks)([a-z]{3,})\.(.+)", term) for term in results.terms)
    return {f"{each[2]} ({each[1]})": results.terms[each[0]] for each in found if each}


def _shades(item: Item) -> "Shades | None":
    from coherence_eval.report.heatmaps import Shades

    subject = item.picture and item.picture.subject
    return Shades.of(subject) if isinstance(subject, Heatmap) else None


def _downloads(item: Item) -> Iterator[tuple[str, str, str]]:
    """Yield a label, a file name and a data address for each form in which an item can be saved."""
    forms = {"svg": item.picture.svg} if item.picture else {}
    if item.sheet:
        forms |= table_files(item.sheet, item.title, item.file_name)
    for suffix, content in forms.items():
        media_type = _MEDIA_TYPES.get(suffix, "text/plain")
        address = f"data:{media_type};base64,{base64.b64encode(content.encode()).decode()}"
        yield _LABELS[suffix], f"{item.file_name}.{suffix}", address
