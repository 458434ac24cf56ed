"""Options that commands of several kinds share."""

from collections.abc import Callable
from pathlib import Path

import click

Command = Callable[..., None]
Option = Callable[[Command], Command]

weights_option = click.option(
    "--weights", metavar="FILE", help="From `train-parser`.  [default: the shipped ones]"
)

fill_gaps_option = click.option(
    "--fill-gaps", is_flag=True, help="Give all neighbours a relation, as models get."
)


def out_file_option(description: str) -> Option:
    path = click.Path(dir_okay=False, path_type=Path)
    return click.option("--out", required=True, type=path, help=description)


def together(*options: Option) -> Option:
    """Return one decorator for several, which `--help` lists in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
