"""A contrast as one offline page."""

from collections.abc import Mapping

from coherence_eval.comparing import wording
from coherence_eval.comparing.contrast import Contrast, Measure
from coherence_eval.scoring.page.rendering import render


def as_page(contrast: Contrast, terms: Mapping[str, str]) -> str:
    """`terms` are the model's own words on its score and its aspects."""
    parts = render(
        "comparing/page.html.jinja",
        contrast=contrast,
        wording=wording,
        terms=terms,
        bar_of=_bar_of,
    )
    return "".join(parts)


def _bar_of(measure: Measure) -> dict[str, float]:
    """Place the difference and its interval, in percent of a line with 0 in the middle."""
    value = measure.difference
    points = {"value": value, "low": measure.low, "high": measure.high}
    reach = max(abs(each or 0) for each in points.values()) or 1
    return {
        name: round(50 + 45 * (value if each is None else each) / reach, 1)
        for name, each in points.items()
    }
