"""Printing. Ids and words come from users' files, so nothing printed is read as markup."""

import errno
import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import click
from rich import box
from rich.console import Console
from rich.table import Table

from coherence_eval.base.errors import ResultsError
from coherence_eval.base.log import Skipped
from coherence_eval.base.printable import printable

_PIPED_WIDTH = 160
_MOST_NAMED = 8


@contextmanager
def guarded_output() -> Iterator[None]:
    """Spell out what the output's encoding lacks, and name a full disk without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        with suppress(OSError):  # Python flushes once more as it ends, and would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise ResultsError(f"cannot write the output: {error.strerror}") from error


def tell(text: str) -> None:
    """Print to standard error."""
    click.echo(printable(text), err=True)


def console() -> Console:
    shown = Console(markup=False, emoji=False, highlight=False)
    if not shown.is_terminal:
        shown.width = max(shown.width, _PIPED_WIDTH)
    return shown


def say(text: str = "", style: str = "") -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def print_table(
    headings: list[str], rows: list[list[str]], *, numeric: Sequence[int] = (), ruled: bool = False
) -> None:
    """Print rows under their headings, if any. A cell that is too wide folds, and is never cut."""
    table = Table(
        box=(box.SQUARE if ruled else box.SIMPLE_HEAD) if any(headings) else None,
        show_header=any(headings),
        show_lines=ruled,
        show_edge=ruled,
        pad_edge=ruled,
        collapse_padding=not ruled and any(headings),
    )
    for index, heading in enumerate(headings):
        justify = "right" if index in numeric else "left"
        table.add_column(printable(heading), overflow="fold", justify=justify)  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*map(printable, row))
    console().print(table)


def print_skipped(skipped: list[Skipped]) -> None:
    if skipped:
        say("\nLeft out", "bold")
    for each in skipped:
        named = f" ({', '.join(each.places)})" if each.count <= _MOST_NAMED else ""
        say(f"  {each}{named}")


class WarningHandler(logging.Handler):
    def __init__(self, level: int) -> None:
        super().__init__(level)
        self._last: str | None = None

    def emit(self, record: logging.LogRecord) -> None:
        # Each network of a blend has the same to say.
        if (message := record.getMessage()) != self._last:
            label = click.style("Warning:", fg="yellow")
            click.echo(f"{label} {printable(message)}", err=True)
        self._last = message
