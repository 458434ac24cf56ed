"""The record of what a run left out, and of what it warns about."""

import logging
from collections import Counter

from coherence_eval.base.records import Record

logger = logging.getLogger("coherence_eval")


class Skipped(Record):
    """The things of one kind that were left out for one reason."""

    what: str
    reason: str
    count: int
    places: list[str]

    def __str__(self) -> str:
        return f"{self.count:,} {self.what}{'' if self.count == 1 else 's'}: {self.reason}"


class Log:
    """Components report here, so that nothing is lost silently. It all ends in the results."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._skipped: dict[tuple[str, str], Counter[str]] = {}
        self.warnings: list[str] = []
        self.counts: Counter[str] = Counter()

    def skip(self, what: str, reason: str, place: str) -> None:
        """Count one thing left out. `what` is a singular noun; `place` an id or `file:line`."""
        self._skipped.setdefault((what, reason), Counter())[place] += 1

    def count(self, what: str, number: int = 1) -> None:
        """Count work that this run paid for, such as requests. `what` is a plural noun."""
        self.counts[what] += number

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            if not self._quiet:
                logger.warning("%s", message)

    @property
    def skipped(self) -> list[Skipped]:
        return [
            Skipped(what=what, reason=reason, count=places.total(), places=list(places))
            for (what, reason), places in self._skipped.items()
        ]


def absorb(log: Log, other: Log, *, same_documents: bool = False) -> None:
    """Add `other` to `log`. If both went over the same documents, nothing counts twice."""
    for key, places in other._skipped.items():
        known = log._skipped.setdefault(key, Counter())
        if same_documents:
            known |= places
        else:
            known.update(places)
    log.counts.update(other.counts)
    for message in other.warnings:
        if not other._quiet and message not in log.warnings:
            log.warnings.append(message)  # It has been shown.
        log.warn(message)
