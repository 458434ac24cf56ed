"""`coh-eval report`."""

from pathlib import Path

import click

from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.terminal import say
from coherence_eval.data.results import Results
from coherence_eval.report import write_report
from coherence_eval.running.glossary import with_glossary


@click.command()
@click.argument("results", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.  [default: that of RESULTS]",
)
@click.option(
    "--holm",
    is_flag=True,
    help="Let the stars in LaTeX tables follow p as Holm's method corrects it for several tests.",
)
@pass_catalog
def report(catalog: Catalog, results: Path, out: Path | None, holm: bool) -> None:
    """Export a run's tables and plots, and draw its report again.

    RESULTS is a results.json, or its folder. Tables are written as CSV, Markdown and LaTeX, and
    plots as SVG and PDF.
    """
    file = results / "results.json" if results.is_dir() else results
    out = out or file.parent
    write_report(with_glossary(Results.load(file), catalog), out, with_parts=True, holm=holm)
    say(f"Wrote report.html, tables/ and plots/ in {out}")
