"""What `compare` finds. As JSON, it is the command's stored format."""

import json
from typing import Literal

from pydantic import Field

from coherence_eval.base.records import Record

LEVEL = 0.05

Verdict = Literal["better", "worse", "undecided"]


class Measure(Record):
    """B's figure less A's, with its 95% interval and a two-sided p. Higher is better.

    `wins`, `ties` and `losses` are B's, and are None without pairs. A measure `at_equal_length`
    is an estimate of the difference alone, so it has no `a` and `b`.
    """

    name: str
    at_equal_length: bool = False
    unit: Literal["rate", "correlation", "number"] = "number"
    a: float | None = None
    b: float | None = None
    difference: float
    low: float | None = None
    high: float | None = None
    p: float
    n: int
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None

    @property
    def verdict(self) -> Verdict:
        if self.p >= LEVEL:
            return "undecided"
        return "better" if self.difference > 0 else "worse"


class Unscored(Record):
    id: str
    reason: str


class Side(Record):
    """`unmatched` lists the ids that the other side lacks."""

    name: str
    texts: int
    mean_sentences: float | None = None
    unscored: list[Unscored] = Field(default_factory=list)
    unmatched: list[str] = Field(default_factory=list)
    repeated: list[str] = Field(default_factory=list)


class Change(Record):
    """One pair. Its texts, which may be cut short, are for the page alone."""

    id: str
    a: float
    b: float
    difference: float
    texts: tuple[str, str] = Field(default=("", ""), exclude=True)


class Contrast(Record):
    """`verdict` is on B. `changes` has the pairs that fell most, and then those that rose most."""

    schema_version: int = 1
    of: Literal["texts", "runs"]
    verdict: Verdict
    model: str | None = None
    paired_by: Literal["id", "row", "document"] | None
    a: Side
    b: Side
    measures: list[Measure]
    changes: list[Change] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)

    def as_json(self) -> str:
        return json.dumps(self.model_dump(), indent=1) + "\n"
