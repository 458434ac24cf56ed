"""The errors that a user can mend. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple


class CohEvalError(Exception):
    """The base of every error that coh-eval raises on purpose."""


class Fault(NamedTuple):
    """One mistake in a spec, at a dotted key such as `models.drm.roles.level`."""

    key: str
    problem: str

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem


class SpecError(CohEvalError):
    """A spec cannot run. `faults` holds every mistake that was found."""

    def __init__(self, faults: Iterable[Fault], origin: str = "the spec") -> None:
        self.faults = tuple(dict.fromkeys(faults))
        self.origin = origin
        super().__init__(self.faults, origin)

    def __str__(self) -> str:
        count = "1 fault" if len(self.faults) == 1 else f"{len(self.faults)} faults"
        return "\n  ".join([f"{self.origin} has {count}:", *map(str, self.faults)])


class CorpusError(CohEvalError):
    """A corpus cannot be read, or cannot serve the task."""


class PluginError(CohEvalError):
    """A plugin is broken, clashes with another, or lacks something that it needs."""


class TrainingError(CohEvalError):
    """A training cannot go on."""


class ModelError(CohEvalError):
    """A trained model cannot be saved, opened or used."""


class WorkerError(CohEvalError):
    """Worker processes, or a cluster, cannot do the work."""


class NoScore(CohEvalError):
    """A scorer has no score for one text, for this reason. The other texts are still scored."""


class ConformanceError(CohEvalError, AssertionError):
    """A component breaks its contract. To pytest it is a failed assertion."""


class FetchError(CohEvalError):
    """A registry entry cannot be downloaded or verified."""


class ResultsError(CohEvalError):
    """Results cannot be written or read."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Return the end of a message about an unknown name: the nearest known one, or all of them."""
    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    for nearest in get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5):
        return f"did you mean {by_lower_case[nearest]!r}?"
    names = list(by_lower_case.values())
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
