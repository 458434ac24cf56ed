"""Finding trees whose links do not cross, from the scores of all possible links."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from coherence_eval import FloatArray

REACH = 6
"""The sentences before one that are weighed as its head."""

AHEAD, FAR = 0, REACH + 1
"""The other options: the next sentence, and the nearest open one out of reach, or else the root."""

# These two options each stand for several heads, and so are right less often than they are due.
_SURE_AHEAD, _SURE_FAR = 0.8, 0.4

_Part = tuple[float, tuple[tuple[int, int], ...]]


def best_tree(scores: Sequence[Sequence[float]]) -> list[int]:
    """Return each clause's head in the tree of the highest score. The root is its own head.

    `scores[i][j]` is for j as the head of i. This is Eisner's algorithm.
    """

    def joined(first: _Part, second: _Part) -> _Part:
        return first[0] + second[0], first[1] + second[1]

    @cache
    def closed(head: int, end: int) -> _Part:
        """The best way for `head` to hold all up to `end`."""
        step = 1 if end > head else -1
        last = range(head + step, end + step, step) if end != head else ()
        return max(
            (joined(linked(head, each), closed(each, end)) for each in last), default=(0, ())
        )

    @cache
    def linked(head: int, clause: int) -> _Part:
        step = 1 if clause > head else -1
        cuts = range(head, clause, step)
        inside = max(joined(closed(head, cut), closed(clause, cut + step)) for cut in cuts)
        return joined(inside, (scores[clause][head], ((clause, head),)))

    last = len(scores) - 1
    _, links = max(
        joined(joined(closed(root, 0), closed(root, last)), (scores[root][root], ((root, root),)))
        for root in range(len(scores))
    )
    return [head for _, head in sorted(links)]


def attach_in_turn(chances: FloatArray) -> Iterator[tuple[int, int]]:
    """Yield the option that each sentence takes, and its head. The root is its own head.

    `chances[i]` has that of `AHEAD`, of each of the `REACH` sentences before i, and of `FAR`.
    A sentence can only join one that no earlier link has passed over.
    """
    worth = chances * np.array([_SURE_AHEAD, *[1] * REACH, _SURE_FAR])
    # A sentence that leans on the next one cannot be its head.
    worth[:-1, AHEAD] -= np.maximum(worth[1:, 1] - worth[1:, 2:].max(axis=1), 0)
    open_ones: list[int] = []
    for row, own in enumerate(worth.tolist()):
        near = [row - each for each in reversed(open_ones[-REACH:]) if row - each <= REACH]
        option = max([*near, FAR, *[AHEAD] * (row + 1 < len(worth))], key=own.__getitem__)
        if option == AHEAD:
            yield option, row + 1
            continue
        while len(open_ones) > 1 and open_ones[-1] > row - option:
            open_ones.pop()
        yield option, open_ones[-1] if open_ones else row
        open_ones.append(row)
