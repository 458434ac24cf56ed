"""Progress bars, drawn on standard error when that is a terminal."""

import multiprocessing
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield the items, under a bar that vanishes at the end. Bars may nest."""
    in_worker = multiprocessing.current_process().name != "MainProcess"
    return _tracked(items, label, total) if sys.stderr.isatty() and not in_worker else items


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


def _tracked(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    from rich.markup import escape

    bars = _bars()
    bar = bars.add_task(escape(label), total=total)
    bars.start()
    try:
        for item in items:
            yield item
            bars.advance(bar)
    finally:
        bars.remove_task(bar)
        if not bars.tasks:
            bars.stop()
