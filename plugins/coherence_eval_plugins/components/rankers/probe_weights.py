"""The `probe-weights` ranker."""

import numpy as np
from pydantic import Field

from coherence_eval import Arrays, Features, InputPath, Ranker, Training, TrainingError
from coherence_eval_plugins.engines.probe.heads import SHIPPED, Heads, Scale, ScaleRanking

_TEXTS_AT_THE_SHIPPED_PULL = 500


class ProbeWeights(Ranker):
    """Moves `lm-probe`'s weights towards your ratings or pairs. It goes with `probe-measures`.

    The score still rises with each aspect, and the model keeps its findings.
    """

    name = "probe-weights"
    suits_grids = False

    caution: float = Field(
        default=1,
        gt=0,
        allow_inf_nan=False,
        description="A higher value keeps closer to the shipped weights, as fewer texts do.",
    )
    heads: InputPath | None = Field(default=None, description="As `probe-measures`' `heads`.")

    def fit(self, training: Training[Features]) -> ScaleRanking:
        from coherence_eval_plugins.engines.probe.fitting import PULLS, Judgements, fit_weights

        scale = Heads.open(self.heads or SHIPPED).scale
        if any(each.names != scale.names for each in training.inputs):
            raise TrainingError("`probe-weights` weighs the scorer `probe-measures` alone")
        if not len(training.pairs):
            return ScaleRanking(scale)
        summaries = np.vstack([each.values for each in training.inputs])
        firmness = self.caution * _TEXTS_AT_THE_SHIPPED_PULL / len(summaries)
        judged = [Judgements(summaries, training.pairs)]
        weights = fit_weights(judged, scale.weights, firmness * np.array(PULLS))
        return ScaleRanking(scale.with_weights(weights))

    def save(self, ranking: ScaleRanking) -> Arrays:
        return dict(vars(ranking.scale))

    def load(self, arrays: Arrays) -> ScaleRanking:
        return ScaleRanking(Scale.of(arrays))
