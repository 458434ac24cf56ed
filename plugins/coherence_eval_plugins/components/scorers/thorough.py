"""The `thorough` scorer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from coherence_eval import (
    Assessment,
    Document,
    FloatArray,
    IntArray,
    Link,
    NameOrFolder,
    Scorer,
    Weakness,
    written_order,
)
from coherence_eval_plugins.components.scorers.probe import Probe
from coherence_eval_plugins.components.scorers.trained import Trained
from coherence_eval_plugins.engines.neural.pretrained import require
from coherence_eval_plugins.engines.probe.faults import TERMS

if TYPE_CHECKING:
    from coherence_eval_plugins.engines.neural.entailment import EntailmentReader

# On held-out passages, 2% of the sound sentences reach this and 55% of the contradictions. Where
# one sentence in ten is a contradiction, three in four of those that reach it are then real.
_MARK_FROM, _CONFIDENCE = 0.99, 0.75
_STEEPNESS = 10  # The entailment model is too sure of itself, so only its surest verdicts count.


class Weights(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    probe: float = Field(default=0.75, description="Of `lm-probe`'s score.")
    blend: float = Field(default=0.25, description="Of `neural-blend`'s score.")
    contradictions: float = Field(
        default=-5, description="Of the share of sentences that contradict an earlier one."
    )


class Thorough(Scorer):
    """`lm-probe`, `neural-blend` and an entailment model together. It is slow, and needs torch.

    It has `lm-probe`'s aspects and findings, and also finds contradictions.
    """

    name = "thorough"
    made_for = "en"
    optional_layers = Probe.optional_layers
    defined_terms = TERMS

    entailment: NameOrFolder = Field(
        default="cross-encoder/nli-deberta-v3-xsmall",
        min_length=1,
        description="A model with the label 'contradiction': its name on Hugging Face, or folder.",
    )
    device: str = Field(default="cpu", description="Where torch runs its parts, such as 'cuda'.")
    probe: Probe = Field(default=Probe(), description="The options of its `probe`.")
    blend: dict[str, str] = Field(
        default={}, description="Options of its `blend`, such as the folder of the `encoder`."
    )
    weights: Weights = Weights()

    @property
    def _blend(self) -> Trained:
        options = {"device": self.device, **self.blend}
        return Trained(
            model="neural-blend", overrides={f"scorer.{k}": v for k, v in options.items()}
        )

    @property
    def _reader(self) -> "EntailmentReader":
        from coherence_eval_plugins.engines.neural.entailment import entailment_reader

        return entailment_reader(self.entailment, self.device, "float32")

    def check(self) -> None:
        require(self.device, "float32", "transformers")
        self._blend.check()
        self.probe.check()

    def versions(self) -> dict[str, str]:
        own = {self.entailment: self._reader.revision}
        return self.probe.versions() | self._blend.versions() | own

    def has_seen(self, document: Document) -> bool:
        return self.probe.has_seen(document) or self._blend.has_seen(document)

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        self._blend.prepare(documents, orders)

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        if not len(document):
            return np.zeros(len(orders))
        doubts = [np.mean(self._verdicts(document, own)[0] ** _STEEPNESS) for own in orders]
        return (
            self.weights.probe * self.probe.score(document, orders)
            + self.weights.blend * self._blend.score(document, orders)
            + self.weights.contradictions * np.array(doubts)
        )

    def assess(self, document: Document) -> Assessment | None:
        if (found := self.probe.assess(document)) is None:
            return None
        probabilities, others = self._verdicts(document, written_order(document)[0])
        more = [
            Weakness(
                kind="contradiction",
                first=row,
                last=row,
                other=int(others[row]),
                message=f"This probably contradicts sentence {others[row] + 1}.",
                confidence=_CONFIDENCE,
            )
            for row in np.flatnonzero(probabilities >= _MARK_FROM).tolist()
        ]
        taken = {each.first for each in more}
        kept = [each for each in found.weaknesses if not {each.first, each.last} <= taken]
        return found.model_copy(update={"weaknesses": [*kept, *more]})

    def links(self, document: Document) -> Sequence[Link] | None:
        """What the probe's shares and the contradictions leave over is shared evenly."""
        links, order = self.probe.links(document), written_order(document)
        if not links:
            return links
        doubts = self._verdicts(document, order[0])[0][1:] ** _STEEPNESS / len(document)
        shares = self.weights.probe * np.array([each.share for each in links])
        shares += self.weights.contradictions * doubts
        shares += (self.score(document, order)[0] - shares.sum()) / len(links)
        pairs = zip(links, shares.tolist(), strict=True)
        return [link.model_copy(update={"share": share}) for link, share in pairs]

    def _verdicts(self, document: Document, order: IntArray) -> tuple[FloatArray, IntArray]:
        return self._reader.contradictions([document.sentences[row] for row in order])
