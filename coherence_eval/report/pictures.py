"""What can be drawn, without loading matplotlib until it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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


@dataclass
class Picture:
    subject: Subject

    def render(self, form: Form) -> bytes:
        from coherence_eval.report.plots import render

        return render(self.subject, form)

    @cached_property
    def svg(self) -> str:
        text = self.render("svg").decode()
        return text[text.index("<svg") :]
