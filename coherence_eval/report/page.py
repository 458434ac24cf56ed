"""`report.html`: one file with no script, which asks the network for nothing."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coherence_eval.base.printable import printable
from coherence_eval.data.results import Results
from coherence_eval.report.formats import FORMATS
from coherence_eval.report.sections import Item, Section
from coherence_eval.report.sheets import figure

_LABELS = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX", "svg": "SVG"}
_MEDIA_TYPES = {"csv": "text/csv", "svg": "image/svg+xml"}


def render_page(results: Results, sections: Sequence[Section]) -> str:
    import jinja2
    import tomli_w

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("coherence_eval.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html.jinja").render(
        results=results,
        sections=sections,
        spec=tomli_w.dumps(_without_nulls(results.spec)),
        downloads=_downloads,
        figure=figure,
    )
    return printable(page)


def _downloads(item: Item) -> Iterator[tuple[str, str, str]]:
    """Yield a label, a file name and a data address for each form in which an item can be saved."""
    forms = {"svg": item.svg} if item.svg else {}
    if item.sheet:
        forms |= {suffix: render(item.sheet) for suffix, render in FORMATS.items()}
    for suffix, content in forms.items():
        media_type = _MEDIA_TYPES.get(suffix, "text/plain")
        address = f"data:{media_type};base64,{base64.b64encode(content.encode()).decode()}"
        yield _LABELS[suffix], f"{item.file_name}.{suffix}", address


def _without_nulls(value: Any) -> Any:
    """TOML has no null, and an option that is left out is not set."""
    if isinstance(value, Mapping):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
