"""`results.json`: the versioned record of a run."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from coherence_eval.base.errors import ResultsError
from coherence_eval.base.log import Skipped
from coherence_eval.base.output import write_whole
from coherence_eval.base.records import Protocol, Record
from coherence_eval.data.exhibits import AnyExhibit
from coherence_eval.data.metrics import UNDECLARED, Metric, TaskSummary

if TYPE_CHECKING:
    from pandas import DataFrame

SCHEMA_VERSION = 3


class Row(Record):
    """What a task reports. `task` and `model` are keys of the spec; `slice` names a part."""

    task: str
    model: str
    slice: dict[str, str | int | float] = Field(default_factory=dict)


class Score(Row):
    """A figure with its 95% interval. Whatever is undefined is None.

    The runner fills in `protocol`. It stays None for a model on which no order bears. Over several
    seeds, `spread` is the standard deviation of their figures.
    """

    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None
    spread: float | None = None
    n: int
    protocol: Protocol | None = None


class Outcome(Row):
    """How a model did on one document, from which any score and interval can be recomputed.

    Where the task judges pairs, `scores` has the document's own score, and then that of each text
    that it should beat. None stands where the model gave no score. Where the task tried more texts
    than it keeps, `kept` has its own number for each of those.
    """

    document: str
    source: str
    fold: int | None = None
    values: dict[str, int | float]
    scores: list[float | None] = Field(default_factory=list)
    kept: list[int] = Field(default_factory=list)


class Comparison(Row):
    """The model's figure less the baseline's, with its 95% interval and a two-sided paired test.

    `sources` counts the independent units behind it. A `p` equal to `smallest_p` means "this or
    less". `caution` is a sentence for the reader where the interval and the test disagree.
    """

    baseline: str
    metric: str
    difference: float
    low: float | None = None
    high: float | None = None
    p: float
    n: int
    sources: int | None = None
    smallest_p: float | None = None
    caution: str | None = None
    protocol: Protocol | None = None


class Quoted(Row):
    """A published figure for the same model and test as one of the run's scores.

    `differences` says in words why the two cannot be compared, if they cannot.
    """

    metric: str
    value: float
    source: str
    corpus: str
    protocol: Protocol | None = None
    corpus_differs: bool
    protocol_differs: bool
    differences: list[str] = Field(default_factory=list)


class CorpusSummary(Record):
    """The corpus that the tasks saw. `sha256` covers the documents as they were read."""

    sha256: str
    sources: int
    documents: int
    sentences: int


class Results(Record):
    """Everything that a run found, with all that is needed to run it again.

    A run that failed has its `error`, and the scores that were finished by then. `models`
    defines each model in words, and `terms` the words that the run's tables use.
    """

    schema_version: int = SCHEMA_VERSION
    error: str | None = None
    spec: dict[str, Any]
    versions: dict[str, str]
    data: CorpusSummary
    corpora: dict[str, CorpusSummary] = Field(default_factory=dict)
    tasks: dict[str, TaskSummary] = Field(default_factory=dict)
    models: dict[str, str] = Field(default_factory=dict)
    terms: dict[str, str] = Field(default_factory=dict)
    skipped: list[Skipped]
    warnings: list[str]
    protocols: dict[Protocol, str]
    notes: list[str] = Field(default_factory=list)
    scores: list[Score]
    leak_probe: list[Score] = Field(default_factory=list)
    comparisons: list[Comparison] = Field(default_factory=list)
    published: list[Quoted] = Field(default_factory=list)
    exhibits: list[AnyExhibit] = Field(default_factory=list)
    outcomes: list[Outcome]

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        for part in ("models", "tasks"):
            if not isinstance(self.spec.get(part), dict):
                raise ValueError(f"its spec lacks the table `{part}`")
        if not {"corpus", "corpora"} & set(self.spec):
            raise ValueError("its spec lacks the table `corpus`")
        for row in (*self.scores, *self.leak_probe, *self.comparisons, *self.exhibits):
            if row.protocol and row.protocol not in self.protocols:
                raise ValueError(f"its `protocols` lack {row.protocol!r}, which a figure has")
        return self

    def metric(self, task: str, name: str) -> Metric:
        """Return what the task with this key says of a metric, or else what its name implies."""
        declared = self.tasks[task].metrics if task in self.tasks else []
        usual = UNDECLARED.get(name) or Metric(name=name)
        return next((each for each in declared if each.name == name), usual)

    def frame(self, part: Literal["scores", "comparisons", "outcomes"] = "scores") -> "DataFrame":
        """Return a part as a pandas data frame, with columns such as `slice.genre`."""
        try:
            from pandas import json_normalize
        except ImportError:
            raise ResultsError("a data frame needs pandas; run `pip install pandas`") from None
        return json_normalize([row.model_dump() for row in getattr(self, part)])

    def save(self, path: str | Path) -> None:
        """Write the results as JSON, whole or not at all."""
        write_whole(Path(path), self.model_dump_json(indent=1) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a `results.json` of this or any earlier release."""
        try:
            stored = json.loads(Path(path).read_bytes())
        except (OSError, ValueError) as error:
            raise ResultsError(f"cannot read {path}: {error}") from error
        version = stored.get("schema_version") if isinstance(stored, dict) else None
        if not isinstance(version, int):
            raise ResultsError(f"{path} is not a results file: it has no schema_version")
        if version > SCHEMA_VERSION:
            raise ResultsError(
                f"{path} has schema version {version}, and this release reads up to "
                f"{SCHEMA_VERSION}; upgrade coh-eval"
            )
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            if first["type"] == "missing":
                raise ResultsError(f"{path} is damaged: it lacks `{place}`") from error
            if not place:
                raise ResultsError(f"{path} is damaged: {first['ctx']['error']}") from error
            raise ResultsError(f"{path} is damaged at {place}: {first['msg']}") from error
