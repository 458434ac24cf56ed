"""Cutting a text of any length into windows that a model can take."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

Tokens = tuple[int, ...]

LONGEST_PIECE, LONGEST_LEAD, _USUAL_LEAD = 96, 80, 48


class Window(NamedTuple):
    """The first `context` tokens were scored in the window before."""

    tokens: Tokens
    context: int


def cut_windows(sentences: Sequence[Tokens], size: int) -> Iterator[Window]:
    """Score each token once. Windows start and end between sentences wherever those fit."""
    tokens = tuple(chain.from_iterable(sentences))
    bounds = [0, *accumulate(map(len, sentences))]
    done = 0
    while done < len(tokens):
        earliest = max(0, done - size // 3)
        start = bounds[bisect_left(bounds, earliest)]
        if start >= done:
            start = earliest
        end = bounds[bisect_right(bounds, start + size) - 1]
        if end <= done:
            end = start + size
        yield Window(tokens[start:end], done - start)
        done = end


class Step(NamedTuple):
    """A sentence, or a piece of a long one, after what leads up to it."""

    sentence: int
    before: Tokens
    tokens: Tokens


def cut_steps(sentences: Sequence[Tokens]) -> Iterator[Step]:
    """Yield all of the text. A step follows the one before it, and more where those are short."""
    earlier: list[Tokens] = []
    for row, sentence in enumerate(sentences):
        for start in range(0, len(sentence), LONGEST_PIECE):
            before = earlier[-1][-LONGEST_LEAD:] if earlier else ()
            for piece in reversed(earlier[-_USUAL_LEAD:-1]):
                if len(piece) + len(before) > _USUAL_LEAD:
                    break
                before = piece + before
            earlier.append(sentence[start : start + LONGEST_PIECE])
            yield Step(row, before, earlier[-1])
