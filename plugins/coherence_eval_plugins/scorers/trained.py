"""The `trained` scorer."""

from pydantic import Field

from coherence_eval import (
    CohEvalError,
    Document,
    FloatArray,
    IntArray,
    Layer,
    NameOrFile,
    Scorer,
    load_model,
)


class Trained(Scorer):
    """A model that is trained already, as `coh-eval score` uses it. No task trains it again.

    It works from its own annotators, and parses every order afresh.
    """

    name = "trained"

    model: NameOrFile = Field(
        default="default",
        min_length=1,
        description="A model of the registry, or a file from `coh-eval train`.",
    )

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        try:
            return load_model(self.model).needs
        except CohEvalError:
            return frozenset()  # `check` reports it, beside the spec's other faults.

    @property
    def made_for(self) -> str | None:  # type: ignore[override]
        components = load_model(self.model).components
        return next(filter(None, (each.made_for for each in components)), None)

    @property
    def reparses(self) -> bool:  # type: ignore[override]
        return load_model(self.model).reparses

    def check(self) -> None:
        load_model(self.model)

    def versions(self) -> dict[str, str]:
        components = load_model(self.model).components
        return {name: version for each in components for name, version in each.versions().items()}

    def has_seen(self, document: Document) -> bool:
        return load_model(self.model).has_seen(document)

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        return load_model(self.model).score_orders(document, orders)
