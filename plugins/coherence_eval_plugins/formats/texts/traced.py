"""Text that remembers where it came from, however it is cut and mended."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Traced:
    """`places` has a row for each character: its start and end in the text as it was given."""

    text: str
    places: NDArray[np.int32]

    @staticmethod
    def of(text: str) -> "Traced":
        starts = np.arange(len(text), dtype=np.int32)
        return Traced(text, np.stack([starts, starts + 1], axis=1))

    @staticmethod
    def joined(pieces: Sequence["Traced"]) -> "Traced":
        if len(pieces) == 1:
            return pieces[0]
        text = "".join(each.text for each in pieces)
        return Traced(text, np.concatenate([each.places for each in pieces]))

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.places[part])

    def strip(self) -> "Traced":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Traced":
        """Replace as `re.sub` does. A new character stands where the whole match stood."""
        pieces, done = [], 0
        for found in pattern.finditer(self.text):
            text = new if isinstance(new, str) else new(found)
            if text != found[0]:
                start, end = found.span()
                place = [self.places[start, 0], self.places[end - 1, 1]]
                places = np.full((len(text), 2), place, dtype=np.int32)
                pieces += [self[done:start], Traced(text, places)]
                done = end
        return Traced.joined([*pieces, self[done:]]) if pieces else self
