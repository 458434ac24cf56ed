"""What scoring a text gives."""

from coherence_eval.base.records import Record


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


class TextScore(Record):
    """Higher is more coherent. Where `score` is None, `reason` says why.

    `percentile` is the share of edited prose that scores lower, from 0 to 100, if the model knows.
    """

    id: str
    score: float | None
    sentences: int
    model: str
    reason: str | None = None
    links: list[Link] | None = None
    percentile: float | None = None
