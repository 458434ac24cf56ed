"""The report, its tables and its plots, all drawn from `Results` alone."""

from pathlib import Path

from coherence_eval.base.output import prepare_folder, write_whole
from coherence_eval.data.results import Results
from coherence_eval.report.formats import FORMATS
from coherence_eval.report.page import render_page
from coherence_eval.report.sections import build_sections


def write_report(results: Results, folder: Path, *, with_parts: bool = False) -> None:
    """Write report.html and, `with_parts`, each table and plot as a file of its own."""
    prepare_folder(folder)
    sections = build_sections(results)
    write_whole(folder / "report.html", render_page(results, sections))
    if not with_parts:
        return
    for name in ("tables", "plots"):
        prepare_folder(folder / name)
    for item in (item for section in sections for item in section.items):
        if item.svg:
            write_whole(folder / "plots" / f"{item.file_name}.svg", item.svg)
        if item.sheet:
            for suffix, render in FORMATS.items():
                write_whole(folder / "tables" / f"{item.file_name}.{suffix}", render(item.sheet))
