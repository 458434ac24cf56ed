"""What a task says about its figures, so that a report can explain them."""

from typing import Literal

from coherence_eval.base.records import Record


class Metric(Record):
    """A kind of figure that a task reports.

    `name` is what a `Score` has as its `metric`, and `description` says in a sentence what it
    measures. A `rate` lies between 0 and 1 and is shown in percent, a `correlation` lies between
    -1 and 1, and a `number` is shown as it is.
    """

    name: str
    description: str = ""
    unit: Literal["rate", "correlation", "number"] = "number"


class TaskSummary(Record):
    """The task behind a key of the spec. Figures compare only within one `version` of it."""

    name: str
    version: int
    metrics: list[Metric]


PAIR_METRICS = tuple(
    Metric(name=name, description=description, unit="rate")
    for name, description in {
        "accuracy": "The share of pairs in which the model scores the better text higher. "
        "A tie counts as wrong.",
        "ties": "The share of pairs whose two texts get the same score.",
        "precision": "The share of the pairs that are not ties in which the model is right.",
        "recall": "The share of all pairs in which the model is right, which is its accuracy.",
        "f1": "The harmonic mean of precision and recall.",
        "coverage": "The share of pairs in which the model gave both texts a score. "
        "The others count as ties.",
    }.items()
)

# For tasks that declare nothing, and for results from before format 3.
UNDECLARED = {each.name: Metric(name=each.name, unit="rate") for each in PAIR_METRICS} | {
    name: Metric(name=name, unit="correlation")
    for name in ("spearman", "kendall", "partial_spearman")
}
