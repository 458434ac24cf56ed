"""`coh-eval train`."""

from pathlib import Path
from typing import Any

import click

from coherence_eval.base.output import prepare_folder
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import out_file_option, pass_catalog
from coherence_eval.cli.spec_options import set_option, spec_argument, work_options
from coherence_eval.cli.terminal import print_skipped, say
from coherence_eval.scoring.train import train_model
from coherence_eval.spec import load_spec
from coherence_eval.work.workers import open_workers


@click.command()
@spec_argument
@click.option("--model", metavar="NAME", help="The model's key.  [default: the spec's only one]")
@out_file_option("The model file to write.")
@click.option("--task", metavar="NAME", help="The task that gives the pairs.  [default: the first]")
@set_option
@work_options
@pass_catalog
def train(
    catalog: Catalog,
    spec: Path,
    model: str | None,
    out: Path,
    task: str | None,
    overrides: dict[str, Any],
    **work: Any,
) -> None:
    """Train one model of a spec, and save it for `score`.

    It learns from the corpus's train split. Where there is none, or the task has folds, it learns
    from all the documents.
    """
    loaded = load_spec(spec, catalog, overrides, default_task=catalog.usual_task.get("name"))
    prepare_folder(out.parent)
    with open_workers(**work) as workers:
        file, skipped = train_model(loaded, model, task, workers)
    file.save(out)
    data, protocol = file.manifest.trained_on, file.manifest.protocol
    relations = f", with {protocol} relations" if protocol else ""
    say(f"Trained on {data['pairs']:,} pairs from {data['sources']:,} documents{relations}.")
    say(f"Wrote {out}")
    print_skipped(skipped)
