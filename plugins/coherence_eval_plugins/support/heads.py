"""The main word of a span."""

from collections.abc import Sequence

_NEVER_A_HEAD = frozenset({"punct", "det", "case", "cc", "dep"})


def head_of(start: int, end: int, heads: Sequence[int], labels: Sequence[str]) -> int:
    """Return the word that depends on one outside the span."""
    tops = [place for place in range(start, end) if not start <= heads[place] < end]
    return min(tops, key=lambda place: labels[place] in _NEVER_A_HEAD, default=end - 1)
