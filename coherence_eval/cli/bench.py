"""`coh-eval bench`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.errors import CohEvalError, CorpusError, suggest
from coherence_eval.base.log import logger
from coherence_eval.base.printable import printable
from coherence_eval.bench.entrants import entrants_of, find_entrants
from coherence_eval.bench.filling import FILE_NAME, Bench
from coherence_eval.bench.page import write_page
from coherence_eval.bench.standings import Standings
from coherence_eval.bench.suite import Suite
from coherence_eval.bench.tables import as_sheet, heading, main_board, notes
from coherence_eval.catalog.catalog import SUITE, Catalog
from coherence_eval.cli.options import completing, pass_catalog
from coherence_eval.cli.scores import print_sheet
from coherence_eval.cli.spec_options import overrides_option, work_options
from coherence_eval.cli.terminal import print_table, say
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.overrides import split_key


@click.command()
@click.argument("models", metavar="[MODEL]...", nargs=-1)
@click.option(
    "--suite",
    "names",
    metavar="NAME",
    multiple=True,
    shell_complete=completing(SUITE),
    help="A suite, or a spec of your own. Repeatable.  [default: every suite]",
)
@click.option("--small", is_flag=True, help="Use a fixed sample of each set, for slow models.")
@click.option("--only", metavar="SET", multiple=True, help="Run just this set. Repeatable.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with copies of the sets, which are used before any that were fetched.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path("results", "bench"),
    show_default=True,
    help="The folder that keeps each suite's table.",
)
@click.option("--list", "listing", is_flag=True, help="List the sets, and how to get them.")
@overrides_option("Change a key of the suite or a model, as in models.judge.scorer.url=URL.")
@work_options
@pass_catalog
def bench(
    catalog: Catalog,
    models: tuple[str, ...],
    names: tuple[str, ...],
    small: bool,
    only: tuple[str, ...],
    data: Path | None,
    out: Path,
    listing: bool,
    overrides: dict[str, Any],
    **work: Any,
) -> None:
    """Test models on a suite of sets, and print one table of them.

    MODEL is whatever `score --model` takes, a preset that must learn, or a spec, whose models all
    take part. Default: default. The table keeps the models of earlier runs, and finished work is
    not done again.
    """
    of_models = {key: each for key, each in overrides.items() if _model_in(key)}
    of_suites = {key: each for key, each in overrides.items() if key not in of_models}
    paths = [Suite.find(name, catalog) for name in names or (o.name for o in catalog.offers(SUITE))]
    if of_suites and paths[1:]:
        raise CohEvalError(f"--set {next(iter(of_suites))} changes a suite, so name one --suite")
    suites = [Suite.open(path, catalog, data, small, of_suites) for path in dict.fromkeys(paths)]
    known = [key for suite in suites for key in suite.sets]
    for key in (key for key in only if key not in known):
        raise CohEvalError(f"there is no set {key!r} in {_names(suites)}; {suggest(key, known)}")
    if listing:
        _list(suites)
        return
    suites = _with_a_set(suites, only)
    entrants = find_entrants(models or ["default"], catalog, of_models)
    baselines = [
        entrants_of(
            {"models": each.table.get("models", {})},
            str(each.path),
            Checker(catalog, each.path.parent),
            of_models,
        )
        for each in suites
    ]
    taking_part = [each.name.partition("[")[0] for own in (entrants, *baselines) for each in own]
    for name in (name for name in map(_model_in, of_models) if name not in taking_part):
        raise CohEvalError(
            f"--set names {name!r}, which does not take part; {suggest(name, taking_part)}"
        )
    for suite, own in zip(suites, baselines, strict=True):
        running = Bench(suite, suite.training(), out, work, _announce)
        standings = running.fill(entrants, own, only)
        _print(standings)
        write_page(standings, running.folder)
        _announce(f"Wrote {running.folder / FILE_NAME} and {running.folder / 'report.html'}\n")


def _model_in(key: str) -> str:
    path = split_key(key)
    return path[1] if len(path) > 2 and path[0] == "models" else ""


def _names(suites: Sequence[Suite]) -> str:
    return " or ".join(each.name for each in suites)


def _announce(message: str) -> None:
    click.echo(printable(message), err=True)


def _list(suites: Sequence[Suite]) -> None:
    for suite in suites:
        say(heading(suite.name, suite.about.version, suite.about.title), "bold")
        print_table(["", ""], [[key, suite.how_to_get(key) or "at hand"] for key in suite.sets])
        say()


def _with_a_set(suites: Sequence[Suite], only: Sequence[str]) -> list[Suite]:
    """Return the suites that can run, and say how to get the sets of the others."""
    able, lacking = [], []
    for suite in suites:
        ways = {key: suite.how_to_get(key) for key in suite.sets if key in only or not only}
        if None in ways.values():
            able.append(suite)
        elif ways:
            lines = "".join(f"\n  {key}: {way}" for key, way in ways.items())
            lacking.append(
                f"no {'chosen ' * bool(only)}set of the suite {suite.name} is at hand:{lines}"
            )
    if not able:
        raise CorpusError("\n".join(lacking))
    for message in lacking:
        logger.warning("%s", message)
    return able


def _print(standings: Standings) -> None:
    sheet = as_sheet(main_board(standings))
    say(sheet.title, "bold")
    print_sheet(sheet)
    say("\n" + "\n".join(notes(standings)))
