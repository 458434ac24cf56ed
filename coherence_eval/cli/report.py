"""`coh-eval report`."""

from pathlib import Path

import click

from coherence_eval.cli.terminal import say
from coherence_eval.data.results import Results
from coherence_eval.report import write_report


@click.command()
@click.argument("results", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.  [default: that of RESULTS]",
)
def report(results: Path, out: Path | None) -> None:
    """Export a run's tables and plots, and draw its report again.

    RESULTS is a results.json, or its folder. Tables are written as CSV, Markdown and LaTeX, and
    plots as SVG.
    """
    file = results / "results.json" if results.is_dir() else results
    out = out or file.parent
    write_report(Results.load(file), out, with_parts=True)
    say(f"Wrote report.html, tables/ and plots/ in {out}")
