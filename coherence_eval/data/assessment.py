"""What a scorer can say of a text as it is written, beyond its score."""

from pydantic import Field

from coherence_eval.base.records import Record


class Weakness(Record):
    """A fault in the sentences `first` to `last`, which count from 0.

    `other` is the sentence that it repeats or contradicts, if there is one. `message` is for the
    text's writer, and `confidence` is the probability that the fault is real.
    """

    kind: str
    first: int
    last: int
    other: int | None = None
    message: str
    confidence: float


class PartScore(Record):
    """The score of a paragraph or a section, which runs from sentence `first` to `last`."""

    kind: str
    first: int
    last: int
    score: float


class Assessment(Record):
    """`aspects` has a number for each side of coherence that the scorer tells apart."""

    aspects: dict[str, float] = Field(default_factory=dict)
    weaknesses: list[Weakness] = Field(default_factory=list)
    parts: list[PartScore] = Field(default_factory=list)
