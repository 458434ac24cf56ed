"""`coh-eval score`."""

import math
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import numpy as np

from coherence_eval.base.errors import ResultsError
from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder, write_parts
from coherence_eval.base.printable import printable
from coherence_eval.base.progress import track
from coherence_eval.cli.spec_options import overrides_option, work_options
from coherence_eval.cli.terminal import tell
from coherence_eval.cli.text_options import max_unscored_option, text_options, warn_of_losses
from coherence_eval.data.text_score import TextScore
from coherence_eval.evaluation import Bootstrap
from coherence_eval.scoring.batches import score_each
from coherence_eval.scoring.files import Files
from coherence_eval.scoring.formats import FORMATS
from coherence_eval.scoring.gates import Allowance, Totals, gate_failures, refuse_a_fallback
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.page import as_page
from coherence_eval.work.workers import open_workers


def _finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("give a finite number")
    return value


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
@click.option(
    "--keep",
    metavar="COLUMN",
    multiple=True,
    help="Copy a table's column to the output. Repeatable.",
)
@click.option("--summary", is_flag=True, help="Print the mean score, with its 95% interval.")
@click.option(
    "--fail-under",
    metavar="X",
    type=float,
    callback=_finite,
    help="End with status 1 if the mean score is below X, or if no text has a score.",
)
@max_unscored_option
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
    keep: tuple[str, ...],
    summary: bool,
    fail_under: float | None,
    max_unscored: Allowance | None,
    overrides: dict[str, Any],
    out: Path | None,
    **work: Any,
) -> None:
    """Score how coherent texts are. Higher is more coherent.

    A FILE is a text (plain, Markdown, HTML, .docx, .pdf), a folder of texts, a table (.csv, .tsv,
    .jsonl, .json, .xlsx, .parquet), or - for standard input. A row or a file that cannot be read
    gets no score and a reason, and the rest go on. Scores are kept in the cache, so the same
    command goes on where a stopped one was.
    """
    files = replace(files, output=out)
    readings = files.readings(log, keep)
    if out and out.is_file() and files.include(out, in_folders=not _is_our_page(out)):
        raise ResultsError(f"{out} is one of the inputs; choose another --out")
    if files.is_one_text:
        readings = iter(list(readings))  # A refusal need not wait for the model.
    is_a_gate, totals = fail_under is not None or max_unscored is not None, Totals()
    with open_workers(**work) as workers:
        trained = load_model(model, overrides)
        if is_a_gate:
            refuse_a_fallback(model, trained, files.catalog)
        explain = explain or form == "html"
        scores = score_each(trained, readings, explain, log, workers, files.catalog)
        _write(totals.counting(scores), form, out, files.are_numbered)
        if summary:
            # Rows that a program reads have standard output to themselves.
            click.echo(_summary(totals, trained.name), err=form != "table" and not out)
    warn_of_losses(log)
    if log.counts:
        tell(", ".join(f"{number:,} {what}" for what, number in log.counts.items()) + ".")
    failures = gate_failures(totals, fail_under, max_unscored) if is_a_gate else []
    if is_a_gate:
        tell(f"The gate failed: {'; '.join(failures)}." if failures else "The gate passed.")
    if not files.is_one_text:
        tell(str(totals))
    if failures:
        raise click.exceptions.Exit(1)


def _is_our_page(file: Path) -> bool:
    """In a folder of texts, such a page is an earlier run's, and any other is the user's text."""
    with file.open("rb") as stream:
        head = stream.read(1024)
    return b'content="coh-eval"' in head or b"<title>Coherence scores</title>" in head


def _write(scores: Iterable[TextScore], form: str, out: Path | None, numbered: bool) -> None:
    write = partial(as_page, numbered=numbered) if form == "html" else FORMATS[form]
    # On a terminal the rows themselves show the progress.
    parts = write(scores if sys.stdout.isatty() and not out else track(scores, "Scoring"))
    if out:
        if not out.exists():
            prepare_folder(out.parent)
        write_parts(out, parts)
    else:
        for part in parts:
            click.echo(part if form == "table" else part.encode(), nl=False)


def _summary(totals: Totals, model: str) -> str:
    if not totals.scores:
        return "There is no mean, as no text has a score."
    count = len(totals.scores)
    line = f"Mean score by {model} of {count:,} text{'s' * (count > 1)}: {fmean(totals.scores):.3f}"
    if count > 1:
        _, low, high = Bootstrap(np.array(totals.scores)).mean()
        line += f" (95% interval {low:.3f} to {high:.3f})"
    aspects = ", ".join(f"{name} {fmean(own):.2f}" for name, own in totals.aspects.items())
    return printable(line + f"\nMean of each aspect: {aspects}" * bool(aspects))
