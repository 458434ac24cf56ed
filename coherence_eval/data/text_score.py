"""What scoring a text gives."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field, PrivateAttr

from coherence_eval.base.errors import PluginError
from coherence_eval.base.records import Record
from coherence_eval.data.assessment import Assessment, PartScore
from coherence_eval.data.documents import Document
from coherence_eval.data.written import places


class Link(Record):
    """The step from sentence number `position`, counting from 1, to the next.

    `relation` leads into the second; a connective's may start farther back. `entities` are the
    words of the second that take up something of the first. The `share`s add up to the text's
    score. `follows` is the model's estimate that the second was written to follow the first.
    `weak` marks the lowest fifth of a text's links by that or, without it, by `share`.
    """

    position: int
    first: str
    second: str
    relation: str | None
    connective: str | None
    entities: list[str]
    share: float
    follows: float | None
    weak: bool


class Finding(Record):
    """A fault from character `start` up to `end` of the text as it was given.

    `line`, `column` and `sentence` say where it starts, counting from 1. `other` is the number of
    the sentence that it repeats or contradicts. `confidence` is the probability that it is real.
    """

    kind: str
    start: int
    end: int
    line: int
    column: int
    sentence: int
    other: int | None = None
    message: str
    confidence: float


class TextScore(Record):
    """Higher is more coherent. Where `score` is None, `reason` says why.

    `percentile` is the share of the model's reference texts that score lower, from 0 to 100.
    `aspects`, `findings` and the scores of `parts` are empty where the model has none. `warnings`
    are cautions about this text, and `kept` holds the columns that were copied from its table.
    """

    id: str
    score: float | None
    sentences: int
    model: str
    reason: str | None = None
    links: list[Link] | None = None
    percentile: float | None = None
    aspects: dict[str, float] = Field(default_factory=dict)
    findings: list[Finding] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    parts: list[PartScore] = Field(default_factory=list)
    kept: dict[str, Any] = Field(default_factory=dict)

    # What a page or a terminal shows beside the row.
    _document: Document | None = PrivateAttr(None)
    _terms: Mapping[str, str] = PrivateAttr(default_factory=dict)
    _file: str | None = PrivateAttr(None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TextScore) and dict(self) == dict(other)

    def __hash__(self) -> int:
        return hash((self.id, self.score, self.model))


class TextScores(list[TextScore]):
    """A list of scores, in the order of their texts."""

    def __init__(self, scores: Iterable[TextScore] = (), labels: Any = None) -> None:
        super().__init__(scores)
        self._labels = labels

    def to_frame(self) -> Any:
        """Return a pandas data frame with a row for each text, and a column for each aspect.

        It has the index of the Series that was scored, so it can be joined to that one's frame.
        """
        try:
            import pandas
        except ImportError:
            raise PluginError("a data frame needs pandas: pip install pandas") from None
        unused = [name for name in ("links", "parts") if not any(getattr(e, name) for e in self)]
        rows = [
            each.model_dump(exclude={"aspects", "kept", *unused}) | aspect_columns(each)
            for each in self
        ]
        names = None if rows else list(TextScore.model_fields)
        frame = pandas.DataFrame(rows, index=self._labels, columns=names)
        return frame.astype({"score": float, "percentile": float})


def aspect_columns(text: TextScore) -> dict[str, float]:
    return {f"aspects.{name}": value for name, value in text.aspects.items()}


def tracks_entities(text: TextScore) -> bool:
    """A model that names no relation and no entity anywhere may not look for them at all."""
    return any(link.relation or link.entities for link in text.links or ())


def assessed(document: Document, assessment: Assessment | None) -> dict[str, Any]:
    """Return the fields of a `TextScore` for a document that still has its reader's layers."""
    if assessment is None:
        return {}
    where = places(document) if assessment.weaknesses else []
    findings = [
        Finding(
            **where[each.first]._replace(end=where[each.last].end)._asdict(),
            sentence=each.first + 1,
            other=None if each.other is None else each.other + 1,
            **each.model_dump(include={"kind", "message", "confidence"}),
        )
        for each in sorted(assessment.weaknesses, key=lambda each: (each.first, each.last))
    ]
    return {"aspects": assessment.aspects, "findings": findings, "parts": assessment.parts}
