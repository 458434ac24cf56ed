"""A plugin of coh-eval: the ranker `released-ranker`."""

from dataclasses import dataclass

import numpy as np
from coherence_eval import Features, FloatArray, Ranker, Training, hookimpl, pair_differences
from pydantic import Field


@dataclass(frozen=True)
class Weights:
    weights: dict[str, float]

    def score(self, item: Features) -> FloatArray:
        return (item.values * [self.weights.get(name, 0.0) for name in item.names]).sum(axis=1)


class ReleasedRankerRanker(Ranker):
    """Weighs each feature by how steadily it is larger in the better text."""

    name = "released-ranker"

    damping: float = Field(default=1e-4, gt=0, description="It keeps rare features' weights low.")

    def fit(self, training: Training[Features]) -> Weights:
        names, differences = pair_differences(training)
        squares = differences.multiply(differences).mean(axis=0)
        weights = np.asarray(differences.mean(axis=0) / (squares + self.damping))
        return Weights(dict(zip(names, weights.tolist(), strict=True)))


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedRankerRanker]


@hookimpl
def coh_eval_interface() -> int:
    return 1
