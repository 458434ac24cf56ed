"""`coh-eval score`."""

import sys
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.errors import ResultsError
from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder, write_parts
from coherence_eval.base.progress import track
from coherence_eval.cli.spec_options import overrides_option, work_options
from coherence_eval.cli.text_options import text_options
from coherence_eval.scoring.batches import score_each
from coherence_eval.scoring.formats import FORMATS
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.texts import Files
from coherence_eval.work.workers import open_workers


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
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, whole or not at all.  [default: standard output]",
)
@work_options
def score(
    files: Files,
    log: Log,
    model: str,
    form: str,
    explain: bool,
    overrides: dict[str, Any],
    out: Path | None,
    **work: Any,
) -> None:
    """Score how coherent texts are. Higher is more coherent.

    A FILE is a text, a folder of texts, a table (.csv, .tsv, .jsonl), or - for standard input.
    Scores are kept in the cache, so the same command goes on where a stopped one was.
    """
    documents = files.read(log)
    if out and out.is_file() and files.include(out):
        raise ResultsError(f"{out} is one of the inputs; choose another --out")
    with open_workers(**work) as workers:
        trained = load_model(model, overrides)
        scores = score_each(trained, documents, explain or form == "html", log, workers)
        # On a terminal the rows themselves show the progress.
        parts = FORMATS[form](
            scores if sys.stdout.isatty() and not out else track(scores, "Scoring")
        )
        if out:
            if not out.exists():
                prepare_folder(out.parent)
            write_parts(out, parts)
        else:
            for part in parts:
                click.echo(part if form == "table" else part.encode(), nl=False)
