"""`coh-eval train-encoder`."""

from pathlib import Path
from typing import Any

import click

from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder
from coherence_eval.cli.spec_options import set_option, spec_argument, work_options
from coherence_eval.cli.terminal import print_skipped, say
from coherence_eval.scoring.tune import plan_tuning
from coherence_eval.work.workers import open_workers


@click.command()
@spec_argument
@click.option("--model", metavar="NAME", help="The model's key.  [default: the spec's only one]")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the adapter.",
)
@set_option
@work_options
def train_encoder(
    spec: Path, model: str | None, out: Path, overrides: dict[str, Any], **work: Any
) -> None:
    """Tune a spec's `encoder` on its corpus, with the perturbations of its `damage` task.

    It learns from the train split, or from all the documents where there is none. A stopped
    tuning goes on where it was.
    """
    prepare_folder(out)
    log = Log()
    with open_workers(**work) as workers:
        scorer, curriculum = plan_tuning(spec, overrides, model, workers, log)
        for loss, dev_loss, accuracy in scorer.learn(curriculum, out):
            on_dev = f"; on dev {dev_loss:.3f}, and {accuracy:.1%} right" if accuracy else ""
            click.echo(f"Loss {loss:.3f}{on_dev}", err=True)
    say(f"Tuned on {len(curriculum.documents):,} documents.\nWrote {out}")
    print_skipped(log.skipped)
