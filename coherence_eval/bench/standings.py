"""`bench.json`: the versioned record of how models did on a suite."""

import json
import math
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from coherence_eval.base.errors import ResultsError
from coherence_eval.base.output import write_whole
from coherence_eval.base.records import Protocol, Record
from coherence_eval.data.metrics import Metric
from coherence_eval.evaluation import Estimate

SCHEMA_VERSION = 1

_RANGES = {"rate": (0.0, 1.0), "correlation": (-1.0, 1.0), "number": (-math.inf, math.inf)}


class TestSet(Record):
    """A column. `mark` changes with its files and options. Sets of one `corpus` share texts."""

    task: str
    version: int
    corpus: str
    metrics: list[Metric]
    mark: str


class Cell(Record):
    """One model on one set: the first of its metrics, and the rest as `others`.

    `parts` has that first metric for each slice, by the slice's key and then its value. `gain` and
    `p` compare it with the `baseline`. `warnings` are its run's, and `mark` is the model's then.
    """

    value: float | None
    low: float | None
    high: float | None
    n: int
    documents: int
    coverage: float
    others: dict[str, float | None]
    parts: dict[str, dict[str, float | None]]
    baseline: str | None = None
    gain: float | None = None
    p: float | None = None
    smallest_p: float | None = None
    protocol: Protocol | None = None
    warnings: list[str]
    mark: str


class Speed(Record):
    """The time for some texts once the model is loaded, by the clock and by the processor."""

    texts: int
    words: int
    seconds: float
    cpu_seconds: float


class Entry(BaseModel):
    """A row. `mark` changes with the model's options, files and code."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    mark: str
    is_baseline: bool = False
    trained_here: bool = False
    speed: Speed | None = None
    cells: dict[str, Cell] = Field(default_factory=dict)


class Standings(BaseModel):
    """`missing` says, for each set that was not at hand, how to get it."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    schema_version: Literal[1] = 1
    suite: str
    title: str
    version: int
    sets: dict[str, TestSet] = Field(default_factory=dict)
    missing: dict[str, str] = Field(default_factory=dict)
    models: dict[str, Entry] = Field(default_factory=dict)

    @property
    def averaged(self) -> list[str]:
        """The sets that an average covers: those that share the first one's main metric."""
        names = {key: each.metrics[0].name for key, each in self.sets.items()}
        return [key for key, name in names.items() if name == next(iter(names.values()))]

    def average(self, model: str) -> Estimate:
        """Return the mean over `averaged`, unless the model lacks one of them.

        The errors of sets with the same texts are added, and those of the others are independent.
        """
        cells = self.models[model].cells
        values = [cells[key].value if key in cells else None for key in self.averaged]
        if not values or None in values:
            return Estimate(None, None, None)
        mean = sum(filter(None, values)) / len(values)
        reaches: dict[str, float] = {}
        for key in self.averaged:
            low, high, corpus = cells[key].low, cells[key].high, self.sets[key].corpus
            if low is None or high is None:
                return Estimate(mean, None, None)
            reaches[corpus] = reaches.get(corpus, 0) + (high - low) / 2
        reach = math.hypot(*reaches.values()) / len(values)
        floor, ceiling = _RANGES[self.sets[self.averaged[0]].metrics[0].unit]
        return Estimate(mean, max(mean - reach, floor), min(mean + reach, ceiling))

    def save(self, path: Path) -> None:
        write_whole(path, self.model_dump_json(indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        advice = "remove it, or choose another --out"
        try:
            stored = json.loads(path.read_bytes())
            version = stored.get("schema_version") if isinstance(stored, dict) else None
            if isinstance(version, int) and version > SCHEMA_VERSION:
                raise ResultsError(f"{path} is from a later release; upgrade coh-eval")
            return cls.model_validate(stored)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise ResultsError(f"{path} is damaged at {place or 'its start'}; {advice}") from error
        except (OSError, ValueError) as error:
            raise ResultsError(f"cannot read {path}: {error}; {advice}") from error
