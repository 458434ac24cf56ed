"""The record of what a run left out, and of what it warns about."""

import logging

from coherence_eval.results import Skipped

logger = logging.getLogger("coherence_eval")


class Log:
    """Components report here, so that nothing is lost silently. It all ends in the results."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._skipped: dict[tuple[str, str], list[str]] = {}
        self.warnings: list[str] = []

    def skip(self, what: str, reason: str, place: str) -> None:
        """Count one thing left out. `what` is a singular noun; `place` an id or `file:line`."""
        self._skipped.setdefault((what, reason), []).append(place)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            if not self._quiet:
                logger.warning("%s", message)

    def absorb(self, other: "Log") -> None:
        """Take over what a worker's log holds."""
        for key, places in other._skipped.items():
            self._skipped.setdefault(key, []).extend(places)
        for message in other.warnings:
            self.warn(message)

    @property
    def skipped(self) -> list[Skipped]:
        return [
            Skipped(what=what, reason=reason, count=len(places), places=list(dict.fromkeys(places)))
            for (what, reason), places in self._skipped.items()
        ]
