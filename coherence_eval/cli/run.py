"""`coh-eval run`."""

from pathlib import Path
from typing import Any

import click

from coherence_eval.base.printable import printable
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.scores import print_results
from coherence_eval.cli.spec_options import set_option, spec_argument, work_options
from coherence_eval.running.runner import run_spec
from coherence_eval.spec import load_spec


@click.command()
@spec_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results.  [default: results/NAME for NAME.toml]",
)
@set_option
@work_options
@pass_catalog
def run(
    catalog: Catalog, spec: Path, out: Path | None, overrides: dict[str, Any], **work: Any
) -> None:
    """Run a spec, print its scores, and write its results and report."""
    out = out or Path("results", spec.stem)
    print_results(run_spec(load_spec(spec, catalog, overrides), out, **work))
    click.echo(printable(f"\nWrote {out / 'results.json'} and {out / 'report.html'}"), err=True)
