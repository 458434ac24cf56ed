"""Letting results and scores draw themselves in a notebook, though they know no page."""

from coherence_eval.data.results import Results
from coherence_eval.data.text_score import TextScore
from coherence_eval.report.page import render_notebook
from coherence_eval.scoring.page import as_notebook_cell


def show_in_notebooks() -> None:
    Results._repr_html_ = render_notebook  # type: ignore[attr-defined]
    TextScore._repr_html_ = as_notebook_cell  # type: ignore[attr-defined]
