"""Aligning two tokenisations of nearly the same text, by their characters."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

# Corpora spell quotes, brackets and dashes differently, so only letters and digits count.
_NOT_COMPARED = re.compile(r"^-[LR][RSC]B-$|[\W_]")
_LONGEST_GAP = 2000


class CharacterAlignment:
    """Maps runs of `theirs` tokens to runs of `ours`. `share` is how much of theirs was found."""

    def __init__(self, theirs: Sequence[str], ours: Sequence[str]) -> None:
        theirs, ours = ([_NOT_COMPARED.sub("", t).lower() for t in side] for side in (theirs, ours))
        self._theirs, self._ours = theirs, ours
        self._starts = [0, *accumulate(map(len, theirs))]
        self._token_at = [index for index, token in enumerate(ours) for _ in token]
        self._matches = _match([t for t in theirs if t], [t for t in ours if t])
        self.share = len(self._matches) / max(self._starts[-1], 1)

    def tokens(self, start: int, end: int) -> range | None:
        """Return our tokens for theirs, or None unless every character is found in one run."""
        found = [self._matches.get(i) for i in range(self._starts[start], self._starts[end])]
        first = found[0] if found else None
        if first is None or found != list(range(first, first + len(found))):
            return None
        low, high = self._token_at[first], self._token_at[first + len(found) - 1]
        # Punctuation at the run's edges comes along, as far as both sides have it.
        while not self._theirs[start] and low > 0 and not self._ours[low - 1]:
            start, low = start + 1, low - 1
        while not self._theirs[end - 1] and self._ours[high + 1 : high + 2] == [""]:
            end, high = end - 1, high + 1
        return range(low, high + 1)


def _match(theirs: list[str], ours: list[str]) -> dict[int, int]:
    """Map characters: first through equal tokens, then one by one in the gaps between those."""
    their_text, our_text = "".join(theirs), "".join(ours)
    if their_text == our_text:
        return {index: index for index in range(len(our_text))}
    their_at, our_at = ([0, *accumulate(map(len, side))] for side in (theirs, ours))
    matches: dict[int, int] = {}
    for _, a, a_end, b, b_end in SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes():
        left, right = their_text[their_at[a] : their_at[a_end]], our_text[our_at[b] : our_at[b_end]]
        blocks: Sequence[tuple[int, int, int]] = []
        if left == right:
            blocks = [(0, 0, len(left))]
        elif max(len(left), len(right)) <= _LONGEST_GAP:
            found = SequenceMatcher(None, left, right, autojunk=False).get_matching_blocks()
            blocks = [block for block in found if block.size >= 3]  # Shorter ones match by chance.
        for i, j, size in blocks:
            matches |= {their_at[a] + i + k: our_at[b] + j + k for k in range(size)}
    return matches
