"""The `trained` scorer."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from coherence_eval import (
    Assessment,
    CohEvalError,
    Document,
    FloatArray,
    IntArray,
    Layer,
    Link,
    NameOrFile,
    Scorer,
    TrainedModel,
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

    overrides: dict[str, Any] = Field(
        default={}, description='Changes to its table, such as { "scorer.device" = "cuda" }.'
    )

    @property
    def _loaded(self) -> TrainedModel:
        return load_model(self.model, self.overrides)

    @property
    def _if_sound(self) -> TrainedModel | None:
        try:
            return self._loaded
        except CohEvalError:
            return None  # `check` reports it, beside the spec's other faults.

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        return model.needs if (model := self._if_sound) else frozenset()

    @property
    def optional_layers(self) -> frozenset[Layer]:  # type: ignore[override]
        return model.optional_layers if (model := self._if_sound) else frozenset()

    @property
    def reads_fields(self) -> frozenset[str]:  # type: ignore[override]
        return model.reads_fields if (model := self._if_sound) else frozenset()

    @property
    def defined_terms(self) -> Mapping[str, str]:  # type: ignore[override]
        components = model.components if (model := self._if_sound) else ()
        return {term: text for each in components for term, text in each.defined_terms.items()}

    @property
    def made_for(self) -> str | None:  # type: ignore[override]
        components = self._loaded.components
        return next(filter(None, (each.made_for for each in components)), None)

    @property
    def reparses(self) -> bool:  # type: ignore[override]
        return self._loaded.reparses

    def check(self) -> None:
        load_model(self.model, self.overrides)

    def versions(self) -> dict[str, str]:
        components = self._loaded.components
        found = {name: version for each in components for name, version in each.versions().items()}
        # An alias means another model where its own cannot be had.
        return found | ({"default model": self._loaded.name} if self.model == "default" else {})

    def has_seen(self, document: Document) -> bool:
        return self._loaded.has_seen(document)

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        self._loaded.prepare(documents, orders)

    def links(self, document: Document) -> Sequence[Link] | None:
        return self._loaded.score(document, explain=True).links

    def assess(self, document: Document) -> Assessment | None:
        return self._loaded.assess(document)

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        return self._loaded.score_orders(document, orders)
