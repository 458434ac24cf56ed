"""`coh-eval compare`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.errors import CorpusError, ResultsError
from coherence_eval.base.log import Log
from coherence_eval.base.output import prepare_folder, write_whole
from coherence_eval.base.progress import track
from coherence_eval.cli.spec_options import overrides_option, work_options
from coherence_eval.cli.terminal import print_table, say, tell
from coherence_eval.cli.text_options import max_unscored_option, text_options, warn_of_losses
from coherence_eval.comparing import wording
from coherence_eval.comparing.contrast import Contrast
from coherence_eval.comparing.page import as_page
from coherence_eval.comparing.runs import compare_runs, results_at
from coherence_eval.comparing.sides import (
    opened,
    saved_scores,
    split_by_system,
    system_of,
    with_ids,
)
from coherence_eval.comparing.texts import System, check_one_model, compare_texts
from coherence_eval.data.results import Results
from coherence_eval.interfaces.texts import Reading
from coherence_eval.scoring.batches import score_each
from coherence_eval.scoring.files import Files
from coherence_eval.scoring.gates import Allowance, refuse_a_fallback, unscored_failure
from coherence_eval.scoring.loading import load_model
from coherence_eval.work.workers import open_workers

_CHANGES_PRINTED = 5

Unscored = tuple[str, Files, Iterable[Reading]]


@click.command()
@text_options
@click.option(
    "--system-field",
    metavar="F",
    help="With one table, its column that says which system wrote a text.  [default: system]",
)
@click.option(
    "--systems",
    nargs=2,
    metavar="A B",
    help="Two of its values.  [default: its only two, in order]",
)
@click.option("--unpaired", is_flag=True, help="Compare two groups, even where ids match.")
@click.option(
    "--model",
    metavar="NAME_OR_FILE",
    help="What scores the texts, as in `score`. For runs, the one model to compare.",
)
@overrides_option("Change one key of the model, as in scorer.device=cuda. Repeatable.")
@click.option(
    "--fail-if-worse", is_flag=True, help="End with status 1 if B is worse than A, with p < 0.05."
)
@max_unscored_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "html"]),
    help="'html' is a page with the texts that changed most.  [default: table, or as --out ends]",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the JSON or the page to this file, and print the table.",
)
@work_options
def compare(
    files: Files,
    log: Log,
    model: str | None,
    fail_if_worse: bool,
    max_unscored: Allowance | None,
    form: str | None,
    out: Path | None,
    **options: Any,
) -> None:
    """Say whether B's texts are more or less coherent than A's.

    Give two FILEs, A and then B. Each is a table or a folder of texts, or the rows that `score`
    saved. Or give one table that has a column of systems, or the results of two runs. Texts are
    paired by a column `id`, by --id-field, or by their files' names.
    """
    if len(files.paths) > 2 or files.paths == ("-", "-"):
        raise click.UsageError("give two sets of texts, two runs, or one table of both systems")
    if len(files.paths) == 2 and (options["system_field"] or options["systems"]):
        raise click.UsageError("--system-field and --systems are for one table of both systems")
    form = form or (out.suffix.lower()[1:] if out else "table")
    if out and form not in ("json", "html"):
        raise click.UsageError("--out takes JSON or a page; give --format json or --format html")
    is_a_gate, runs = fail_if_worse or max_unscored is not None, list(map(results_at, files.paths))
    if out:
        _check_output(out, files, runs, form)
    terms: Mapping[str, str] = {}
    if any(runs):
        contrast = _of_runs(files.paths, runs, model)
    else:
        files = replace(files, output=out)
        contrast, terms = _of_texts(files, log, model, is_a_gate, form == "html", **options)
    warn_of_losses(log)
    if not contrast.measures and not is_a_gate:
        raise CorpusError(" ".join([wording.verdict(contrast), *wording.omissions(contrast)]))
    _write(contrast, terms, form, out)
    for warning in contrast.warnings:
        log.warn(warning)
    if log.counts:
        tell(", ".join(f"{number:,} {what}" for what, number in log.counts.items()) + ".")
    if is_a_gate:
        failures = list(_failures(contrast, fail_if_worse, max_unscored))
        tell(f"The gate failed: {'; '.join(failures)}." if failures else "The gate passed.")
        if failures:
            raise click.exceptions.Exit(1)


def _check_output(out: Path, files: Files, runs: Sequence[Path | None], form: str) -> None:
    if not out.exists():
        prepare_folder(out.parent)
    elif any(runs):
        if any(each and each.samefile(out) for each in runs):
            raise ResultsError(f"{out} is one of the inputs; choose another --out")
    # In a folder of texts, a page of the output's name is the last run's.
    elif files.include(out, in_folders=form != "html"):
        raise ResultsError(f"{out} is one of the inputs; choose another --out")


def _of_runs(paths: Sequence[str], runs: Sequence[Path | None], model: str | None) -> Contrast:
    if len(loaded := [Results.load(each) for each in runs if each]) != 2:
        raise click.UsageError("a run's results can be compared only with another run's")
    return compare_runs(paths, loaded[0], loaded[1], model)


def _of_texts(
    files: Files,
    log: Log,
    model: str | None,
    is_a_gate: bool,
    excerpts: bool,
    *,
    system_field: str | None,
    systems: Sequence[str] | None,
    unpaired: bool,
    overrides: dict[str, Any],
    **work: Any,
) -> tuple[Contrast, dict[str, str]]:
    """Return the contrast, and what the model says of its own terms."""
    sides = list(_sides(files, system_field or "system", systems or (), log))
    saved = [each for each in sides if isinstance(each, System)]
    if len(saved) == 2 and not model:
        return compare_texts(*saved, pair=not unpaired), {}
    trained = load_model(model or "default", overrides)
    if is_a_gate:
        refuse_a_fallback(model or "default", trained, files.catalog)
    check_one_model(saved, trained.name)
    with open_workers(**work) as workers:

        def score(name: str, own: Files, readings: Iterable[Reading]) -> System:
            rows = score_each(trained, readings, False, log, workers, files.catalog)
            tracked = track(rows, f"Scoring {name}")
            return system_of(name, tracked, numbered=own.are_numbered, excerpts=excerpts)

        a, b = (each if isinstance(each, System) else score(*each) for each in sides)
    terms = {key: text for each in trained.components for key, text in each.defined_terms.items()}
    return compare_texts(a, b, pair=not unpaired), terms


def _sides(
    files: Files, column: str, systems: Sequence[str], log: Log
) -> Iterator[System | Unscored]:
    if len(files.paths) == 1:
        files = with_ids(files)
        for name, readings in split_by_system(files, column, systems, log).items():
            yield name, files, readings
        return
    for path in files.paths:
        own = replace(files, paths=(path,))
        if saved := saved_scores(own):
            yield saved
        else:
            own = with_ids(own)
            yield path, own, opened(own, log)


def _failures(contrast: Contrast, if_worse: bool, allowance: Allowance | None) -> Iterator[str]:
    if contrast.of == "texts":
        for letter, side in (("A", contrast.a), ("B", contrast.b)):
            if failure := unscored_failure(len(side.unscored), side.texts, allowance):
                yield f"in {letter}, {failure}"
    if not contrast.measures:
        yield "nothing can be compared"
    if if_worse and contrast.verdict == "worse":
        yield "B is worse than A"


def _write(contrast: Contrast, terms: Mapping[str, str], form: str, out: Path | None) -> None:
    if form != "table":
        content = as_page(contrast, terms) if form == "html" else contrast.as_json()
        if not out:
            click.echo(content.encode(), nl=False)
            tell(" ".join([wording.verdict(contrast), *wording.omissions(contrast)]))
            return
        write_whole(out, content)
    say(f"A: {wording.describe(contrast.a, contrast)}\nB: {wording.describe(contrast.b, contrast)}")
    say(f"\n{wording.verdict(contrast)}", "bold")
    for sentence in wording.evidence(contrast):
        say(sentence)
    for title, columns, rows, _ in wording.sheets(contrast):
        say(f"\n{title}", "bold")
        print_table(columns, rows, numeric=range(1, len(columns)))
    for title, changes in wording.changed(contrast):
        say(f"\n{title}", "bold")
        rows = [wording.change_cells(each, contrast) for each in changes[:_CHANGES_PRINTED]]
        print_table(["text", "A", "B", "difference"], rows, numeric=range(1, 4))
    for number, sentence in enumerate(wording.omissions(contrast)):
        say("\n" * (not number) + sentence)
