"""Options that commands of several kinds share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from coherence_eval.catalog.catalog import Catalog

Command = Callable[..., None]
Option = Callable[[Command], Command]


def catalog_of(context: click.Context) -> Catalog:
    """Load the plugins once for a whole command."""
    if Catalog.__name__ not in context.meta:
        context.meta[Catalog.__name__] = Catalog.installed()
    catalog: Catalog = context.meta[Catalog.__name__]
    return catalog


def pass_catalog(command: Command) -> Command:
    """Give the command the argument `catalog`."""

    @wraps(command)
    def with_catalog(**options: Any) -> None:
        command(catalog=catalog_of(click.get_current_context()), **options)

    return with_catalog


def completing(*kinds: str | None) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Return what completes the names of these kinds in a shell. None is every component."""

    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
        offers = (offer for kind in kinds for offer in catalog_of(context).offers(kind))
        return sorted({offer.name for offer in offers if offer.name.startswith(typed)})

    return complete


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
