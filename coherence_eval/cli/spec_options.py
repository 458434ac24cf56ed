"""The argument and options of the commands that take a spec."""

from pathlib import Path
from typing import Any

import click

from coherence_eval.cli.options import Option, together
from coherence_eval.spec.overrides import parse_assignment


def _parse(_: click.Context, __: click.Parameter, assignments: tuple[str, ...]) -> dict[str, Any]:
    return dict(map(parse_assignment, assignments))


def _check_jobs(_: click.Context, __: click.Parameter, jobs: int) -> int:
    if jobs < 1 and jobs != -1:
        raise click.BadParameter("give 1 or more, or -1 for all cores")
    return jobs


spec_argument = click.argument("spec", type=click.Path(dir_okay=False, path_type=Path))


def overrides_option(description: str) -> Option:
    return click.option(
        "--set", "overrides", metavar="KEY=VALUE", multiple=True, callback=_parse, help=description
    )


set_option = overrides_option(
    "Change one key of the spec, as in tasks.shuffle.folds=10. KEY= removes it. Repeatable."
)

work_options = together(
    click.option(
        "--jobs",
        default=1,
        show_default=True,
        callback=_check_jobs,
        help="Worker processes; -1 for all cores. It changes no score.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster."),
    click.option(
        "--no-cache",
        "cache",
        flag_value=False,
        default=True,
        help="Work afresh: use nothing from the cache, and keep nothing.",
    ),
)
