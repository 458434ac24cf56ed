"""`coh-eval score`."""

import sys
from typing import Any

import click

from coherence_eval.cli.spec_options import overrides_option
from coherence_eval.cli.text_options import text_options
from coherence_eval.log import Log
from coherence_eval.progress import track
from coherence_eval.scoring.formats import FORMATS
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.texts import Files, score_each


@click.command()
@text_options
@click.option(
    "--model",
    metavar="NAME_OR_FILE",
    default="default",
    show_default=True,
    help="A model of the registry, a file from `train`, or a scorer that needs no training.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    default="table",
    show_default=True,
    help="'html' is a page that shows the explanation on the text.",
)
@click.option("--explain", is_flag=True, help="Show each link between neighbouring sentences.")
@overrides_option("Change one key of the model, as in scorer.device=cuda. Repeatable.")
def score(
    files: Files, log: Log, model: str, form: str, explain: bool, overrides: dict[str, Any]
) -> None:
    """Score how coherent texts are. Higher is more coherent.

    A FILE is a text, a folder of texts, a table (.csv, .tsv, .jsonl), or - for standard input.
    """
    documents = files.read(log)
    scores = score_each(load_model(model, overrides), documents, explain or form == "html", log)
    # On a terminal the rows themselves show the progress.
    for part in FORMATS[form](scores if sys.stdout.isatty() else track(scores, "Scoring")):
        click.echo(part if form == "table" else part.encode(), nl=False)
