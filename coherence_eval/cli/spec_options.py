"""The argument and option of every command that takes a spec."""

from pathlib import Path
from typing import Any

import click

from coherence_eval.spec.overrides import parse_assignment


def _parse(_: click.Context, __: click.Parameter, assignments: tuple[str, ...]) -> dict[str, Any]:
    return dict(map(parse_assignment, assignments))


spec_argument = click.argument("spec", type=click.Path(dir_okay=False, path_type=Path))

set_option = click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse,
    help="Change one key of the spec, as in tasks.shuffle.folds=10. KEY= removes it. Repeatable.",
)
