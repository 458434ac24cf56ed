"""The arguments and options of every command that takes a user's own texts."""

from functools import wraps
from typing import Any

import click

from coherence_eval.base.log import Log
from coherence_eval.cli.options import Command, catalog_of, together
from coherence_eval.scoring.files import Files
from coherence_eval.scoring.gates import Allowance

_MOST_NAMED = 5

_with_options = together(
    click.argument("paths", metavar="FILE...", nargs=-1, required=True),
    click.option(
        "--text-field",
        metavar="F",
        help="A table's column of texts, or a path such as messages.-1.content.  [default: text]",
    ),
    click.option("--id-field", metavar="F", help="Its column of ids.  [default: the row's number]"),
    click.option(
        "--sentences",
        type=click.Choice(["prose", "lines"]),
        default="prose",
        show_default=True,
        help="Find the sentences, or take each line as one.",
    ),
    click.option("--encoding", default="utf-8", show_default=True, help="The files' encoding."),
)

max_unscored_option = click.option(
    "--max-unscored",
    metavar="N",
    type=Allowance.parse,
    help="End with status 1 if more texts than this, such as 3 or 5%, have no score.",
)


def text_options(command: Command) -> Command:
    """Give the command `files`, and a `log` whose losses are reported at the end."""

    @wraps(command)
    def with_files(**options: Any) -> None:
        names = ("paths", "text_field", "id_field", "sentences", "encoding")
        catalog, log = catalog_of(click.get_current_context()), Log()
        files = Files(catalog=catalog, **{name: options.pop(name) for name in names})
        command(files=files, log=log, **options)
        warn_of_losses(log)

    return _with_options(with_files)


def warn_of_losses(log: Log) -> None:
    for skipped in log.skipped:
        more = ", ..." * (len(skipped.places) > _MOST_NAMED)
        log.warn(f"left out {skipped} ({', '.join(skipped.places[:_MOST_NAMED])}{more})")
