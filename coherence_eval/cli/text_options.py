"""The arguments and options of every command that takes a user's own texts."""

from functools import wraps
from typing import Any

import click

from coherence_eval.base.log import Log
from coherence_eval.cli.options import Command, together
from coherence_eval.scoring.texts import Files

_with_options = together(
    click.argument("paths", metavar="FILE...", nargs=-1, required=True),
    click.option("--text-field", metavar="F", help="A table's column of texts.  [default: text]"),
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


def text_options(command: Command) -> Command:
    """Give the command `files`, and a `log` whose losses are reported at the end."""

    @wraps(command)
    def with_files(**options: Any) -> None:
        files = Files(**{name: options.pop(name) for name in Files.__dataclass_fields__})
        log = Log()
        command(files=files, log=log, **options)
        for skipped in log.skipped:
            log.warn(f"left out {skipped} ({', '.join(skipped.places[:5])})")

    return _with_options(with_files)
