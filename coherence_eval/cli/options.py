"""Options that commands of several kinds share."""

from collections.abc import Callable
from pathlib import Path

import click

from coherence_eval.catalog.catalog import Catalog

Command = Callable[..., None]
Option = Callable[[Command], Command]


def completing(*kinds: str | None) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Return what completes the names of these kinds in a shell. None is every component."""

    def complete(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
        offers = (offer for kind in kinds for offer in Catalog.installed().offers(kind))
        return sorted({offer.name for offer in offers if offer.name.startswith(typed)})

    return complete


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
