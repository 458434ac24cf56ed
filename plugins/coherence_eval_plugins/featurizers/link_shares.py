"""Sharing a grid's transitions out among the links between its sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from coherence_eval import Grid

_NIL = ("nil",)

Transition = tuple[int, tuple[str, ...]]
"""A class of entity, and a role for each sentence of a window."""


def share_transitions(
    grid: Grid, classes: Sequence[int], lengths: Sequence[int], all_nil: bool
) -> Iterator[dict[Transition, float]]:
    """Yield each link's part of each probability. A window goes in equal parts to its links."""
    links: list[defaultdict[Transition, float]] = [
        defaultdict(float) for _ in range(grid.height - 1)
    ]
    totals: Counter[tuple[int, int]] = Counter()
    for length in lengths:
        for start, counts in enumerate(_windows(grid, classes, length, all_nil)):
            own = links[start : start + length - 1] or [links[min(start, len(links) - 1)]]
            for transition, count in counts.items():
                totals[transition[0], length] += count
                for link in own:
                    link[transition] += count / len(own)
    for link in links:
        yield {each: part / totals[each[0], len(each[1])] for each, part in link.items()}


def _windows(
    grid: Grid, classes: Sequence[int], length: int, all_nil: bool
) -> Iterator[Counter[Transition]]:
    """Yield the transitions that start in each sentence."""
    rows: list[dict[int, tuple[str, ...]]] = [{} for _ in range(grid.height)]
    for row, column, content in zip(grid.rows, grid.columns.tolist(), grid.contents, strict=True):
        rows[row][column] = grid.role_sets[content]
    sizes = Counter(classes)
    for start in range(grid.height - length + 1):
        window = rows[start : start + length]
        filled = sorted(set[int]().union(*window))
        counts = Counter(
            (classes[column], roles)
            for column in filled
            for roles in product(*(row.get(column, _NIL) for row in window))
        )
        if all_nil:
            empty = sizes - Counter(classes[column] for column in filled)
            counts.update({(each, _NIL * length): count for each, count in empty.items()})
        yield counts
