"""Counting scores as they pass, and deciding whether they may pass a gate."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple, Self

from coherence_eval.base.errors import ModelError
from coherence_eval.catalog.catalog import MODEL, Catalog
from coherence_eval.data.text_score import TextScore
from coherence_eval.scoring.trained import TrainedModel

_MOST_REASONS = 5


class Allowance(NamedTuple):
    """How many texts may go without a score: a count, or a share of them all."""

    most: float
    is_a_share: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        """Take a count such as 3, or a share such as 5% or 0.05. Raise `ValueError` otherwise."""
        if re.fullmatch(r"\d+", text):
            return cls(int(text), False)
        if found := re.fullmatch(r"(\d*\.?\d+)(%?)", text):
            share = float(found[1]) / (100 if found[2] else 1)
            if share <= 1:
                return cls(share, True)
        raise ValueError("give a count, such as 3, or a share, such as 5%")

    def __str__(self) -> str:
        return f"{100 * self.most:g}%" if self.is_a_share else f"{self.most:,}"


@dataclass
class Totals:
    scores: list[float] = field(default_factory=list)
    aspects: dict[str, list[float]] = field(default_factory=dict)
    reasons: Counter[str] = field(default_factory=Counter)
    warned: int = 0

    @property
    def unscored(self) -> int:
        return self.reasons.total()

    @property
    def count(self) -> int:
        return len(self.scores) + self.unscored

    def counting(self, texts: Iterable[TextScore]) -> Iterator[TextScore]:
        for text in texts:
            if text.score is None:
                self.reasons[(text.reason or "no reason").partition("; ")[0]] += 1
            else:
                self.scores.append(text.score)
            for name, value in text.aspects.items():
                self.aspects.setdefault(name, []).append(value)
            self.warned += bool(text.warnings)
            yield text

    def __str__(self) -> str:
        parts = [f"Scored {len(self.scores):,} of {self.count:,} text{'s' * (self.count != 1)}"]
        if self.warned:
            parts.append(f"{self.warned:,} with a warning")
        if self.unscored:
            why = [f"{n:,}: {reason}" for reason, n in self.reasons.most_common(_MOST_REASONS)]
            why += ["..."] * (len(self.reasons) > _MOST_REASONS)
            parts.append(f"{self.unscored:,} without a score ({'; '.join(why)})")
        return ", ".join(parts) + "."


def unscored_failure(unscored: int, count: int, allowance: Allowance | None) -> str | None:
    """Return why a gate fails on its unscored texts, if it does."""
    if unscored == count:
        return "no text has a score"
    if allowance and (unscored / count if allowance.is_a_share else unscored) > allowance.most:
        return f"{unscored:,} of {count:,} texts have no score, and --max-unscored is {allowance}"
    return None


def gate_failures(totals: Totals, least: float | None, allowance: Allowance | None) -> list[str]:
    failures = [unscored_failure(totals.unscored, totals.count, allowance)]
    if totals.scores and least is not None and (mean := fmean(totals.scores)) < least:
        failures.append(f"the mean, {mean:.6g}, is under {least:g}")
    return [each for each in failures if each]


def refuse_a_fallback(name: str, model: TrainedModel, catalog: Catalog) -> None:
    """A threshold is on one model's scale, so a gate must not quietly get another model."""
    for offer in catalog.offers(MODEL):
        if name in offer.value.aliases and model.name != offer.name:
            raise ModelError(
                f"a gate does not run on {model.name}, which only stands in for {offer.name} here; "
                f"install what {offer.name} needs, or choose with --model {model.name}"
            )
