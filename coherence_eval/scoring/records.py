"""What scoring a text gives."""

from coherence_eval.records import Record


class Link(Record):
    """The step from sentence number `position`, counting from 1, to the next.

    `entities` are the words of the second that take up something of the first. `weak` marks the
    fifth of a text's links with the lowest `share` of its score.
    """

    position: int
    first: str
    second: str
    relation: str | None
    connective: str | None
    entities: list[str]
    share: float
    weak: bool


class TextScore(Record):
    """Higher is more coherent. Where `score` is None, `reason` says why."""

    id: str
    score: float | None
    sentences: int
    model: str
    reason: str | None = None
    links: list[Link] | None = None
