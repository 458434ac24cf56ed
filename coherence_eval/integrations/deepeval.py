"""A metric for DeepEval."""

from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from coherence_eval.catalog.catalog import Catalog
from coherence_eval.integrations.summary import summarise
from coherence_eval.scoring.gates import refuse_a_fallback
from coherence_eval.scoring.loading import load_model
from coherence_eval.scoring.texts import score

__all__ = ["CoherenceMetric"]


class CoherenceMetric(BaseMetric):  # type: ignore[misc]
    """Passes a test case whose `actual_output` scores `threshold` or more, on the model's scale.

    An output that has no score, such as one of a single sentence, fails with the reason.
    """

    def __init__(
        self, threshold: float, model_name: str = "default", overrides: dict[str, Any] | None = None
    ) -> None:
        # DeepEval copies a metric from the attributes that are named as these arguments are. It
        # keeps `model` for a chat model.
        self.threshold, self.model_name, self.overrides = threshold, model_name, overrides
        self._loaded = load_model(model_name, overrides)
        refuse_a_fallback(model_name, self._loaded, Catalog.installed())
        self.evaluation_model = self._loaded.name

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        result = score(test_case.actual_output or "", model=self._loaded)
        self.score, self.score_breakdown = result.score, dict(result.aspects)
        self.reason = summarise(result)
        self.error = self.reason if result.score is None else None
        self.success = result.score is not None and result.score >= self.threshold
        return result.score

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        return self.measure(test_case)

    @property
    def __name__(self) -> str:
        return "Coherence"
