"""Transitions as integers, and their names."""

from collections.abc import Iterable, Sequence, Set
from itertools import chain
from sys import intern

import numpy as np

from coherence_eval import CorpusError, IntArray, Transition

_LARGEST_TABLE = 1 << 20
_MOST_SHARED_ROLES = 63
_MOST_NAMES = 1 << 18


class Code(dict[int, str]):
    """Numbers the transitions of some roles, and maps each number to its name.

    A number has a digit for each sentence, the first one lowest, in which 0 is nil. Its leading
    digit is its group, which stands for its class of entity and its length. Roles are numbered by
    the alphabet, so that further roles never change the order of the others' transitions.
    """

    def __init__(self, roles: Set[str], classes: Sequence[str], lengths: Sequence[int]) -> None:
        self.known, self.classes, self.lengths = roles, classes, lengths
        self.roles = ["nil", *sorted(roles)]
        self.digit_of = {role: digit for digit, role in enumerate(self.roles)}
        self.groups = len(classes) * len(lengths)
        self.group_size: int = len(self.roles) ** lengths[-1]
        if self.groups * self.group_size >= 1 << 62:
            raise CorpusError(
                f"a document has {len(roles):,} different roles, too many for "
                f"transitions of length {lengths[-1]}; choose shorter `lengths`"
            )
        self.powers = len(self.roles) ** np.arange(lengths[-1])
        self.all_nil = np.arange(self.groups) * self.group_size

    def __missing__(self, number: int) -> str:
        group, digits = divmod(number, self.group_size)
        kind, length = divmod(group, len(self.lengths))
        base = len(self.roles)
        roles = [self.roles[digits // base**step % base] for step in range(self.lengths[length])]
        self[number] = name = intern(Transition(self.classes[kind], tuple(roles)).name)
        return name

    def distinct(self, numbers: IntArray) -> tuple[IntArray, IntArray]:
        """Return the sorted distinct numbers, and each number's place among them."""
        size = self.groups * self.group_size
        if size > _LARGEST_TABLE:
            return np.unique(numbers, return_inverse=True)
        seen = np.zeros(size, dtype=bool)
        seen[numbers] = True
        found = seen.nonzero()[0]
        places = np.empty(size, dtype=np.int64)
        places[found] = np.arange(len(found))
        return found, places[numbers]


_latest: dict[tuple[tuple[str, ...], tuple[int, ...]], Code] = {}


def code_for(
    role_sets: Iterable[Iterable[str]], classes: tuple[str, ...], lengths: tuple[int, ...]
) -> Code:
    """Return a code that has these roles. Documents share one, so that a name is spelled once."""
    roles = set(chain.from_iterable(role_sets))
    code = _latest.get((classes, lengths))
    if code is None or not roles <= code.known or len(code) > _MOST_NAMES:
        if code is not None and len(roles | code.known) <= _MOST_SHARED_ROLES:
            roles |= code.known
        code = _latest[classes, lengths] = Code(roles, classes, lengths)
    return code
