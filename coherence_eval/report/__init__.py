"""The report, its tables and its plots, all drawn from `Results` alone."""

from pathlib import Path

from coherence_eval.base.output import prepare_folder, write_whole
from coherence_eval.data.results import Results
from coherence_eval.report.formats import table_files
from coherence_eval.report.page import render_page
from coherence_eval.report.sections import build_sections


def write_report(
    results: Results, folder: Path, *, with_parts: bool = False, holm: bool = False
) -> None:
    """Write report.html and, `with_parts`, each table and plot as a file of its own.

    With `holm`, the stars in LaTeX tables follow Holm's corrected p.
    """
    prepare_folder(folder)
    sections = build_sections(results, holm=holm)
    write_whole(folder / "report.html", render_page(results, sections))
    if not with_parts:
        return
    for name in ("tables", "plots"):
        prepare_folder(folder / name)
    for item in (item for section in sections for item in section.items):
        if item.picture:
            write_whole(folder / "plots" / f"{item.file_name}.svg", item.picture.svg)
            write_whole(folder / "plots" / f"{item.file_name}.pdf", item.picture.render("pdf"))
        if item.sheet:
            for suffix, text in table_files(item.sheet, item.title, item.file_name).items():
                write_whole(folder / "tables" / f"{item.file_name}.{suffix}", text)
