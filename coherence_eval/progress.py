"""Progress bars, drawn on standard error when that is a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield the items, under a bar that vanishes at the end."""
    if not sys.stderr.isatty():
        return items

    from rich import markup, progress
    from rich.console import Console

    return progress.track(
        items, markup.escape(label), total=total, console=Console(stderr=True), transient=True
    )
