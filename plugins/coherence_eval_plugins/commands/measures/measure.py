"""One row of what `test-parser` prints."""

from collections.abc import Hashable, Iterable, Iterator, Set
from typing import NamedTuple


class Measure(NamedTuple):
    """A share from 0 to 1, or None where there were no trials. `n` counts the trials."""

    name: str
    value: float | None
    n: int


def means(names: Iterable[str], trials: Iterable[tuple[str, float]]) -> list[Measure]:
    """Return the mean of each name's trials."""
    hits: dict[str, list[float]] = {name: [] for name in names}
    for name, hit in trials:
        hits[name].append(hit)
    return [Measure(n, sum(own) / len(own) if own else None, len(own)) for n, own in hits.items()]


def matches(name: str, wanted: Set[Hashable], found: Set[Hashable]) -> Iterator[tuple[str, float]]:
    """Yield the trials whose means are the precision, the recall and the F1 of `found`."""
    for side, own, other in (("precision", found, wanted), ("recall", wanted, found)):
        for item in own:
            yield from ((f"{name} {each}", item in other) for each in (side, "F1"))
