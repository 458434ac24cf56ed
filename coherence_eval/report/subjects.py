"""What can be drawn, and in which forms."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.metrics import Metric
from coherence_eval.data.results import Quoted, Score

Form = Literal["svg", "pdf"]


class ScoreChart(NamedTuple):
    """One metric's value and interval for each model, beside the published figures."""

    metric: Metric
    scores: Sequence[Score]
    quoted: Sequence[Quoted]


Subject = ScoreChart | Table | Heatmap | Plot
