"""Showing the p of a paired test: corrected for a family of tests, rounded, and as stars."""

from collections.abc import Sequence

from coherence_eval.data.results import Comparison, Results
from coherence_eval.report.words import label

LEVEL = 0.05
STARS = "* p < 0.05, ** p < 0.01, *** p < 0.001"

_LEAST_SHOWN = 0.0001  # It is also the least that the test of the first release could give.
_FEW_SOURCES = 20


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct each p by Holm's method, which bounds the probability of any false finding."""
    corrected, floor = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[index] = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return corrected


def stars(p: float) -> str:
    return "*" * sum(p < level for level in (LEVEL, 0.01, 0.001))


def shown_p(p: float, comparison: Comparison) -> str:
    """Where no random draw of the test was as extreme as the data, `p` is only a bound."""
    bound = comparison.p <= max(comparison.smallest_p or 0, _LEAST_SHOWN) * 1.000001 and p < 1
    return "≤ " * bound + f"{max(p, _LEAST_SHOWN):.4f}"


def doubts(comparisons: Sequence[Comparison], results: Results) -> list[str]:
    """Return a sentence for each comparison whose interval and test disagree."""
    found = []
    for each in comparisons:
        if doubt := _doubt(each, results):
            found.append(f"{label(each)}: {doubt}")
    return found


def _doubt(comparison: Comparison, results: Results) -> str | None:
    low, high, p = comparison.low, comparison.high, comparison.p
    if low is None or high is None or (low <= 0 <= high) == (p >= LEVEL):
        return None
    # Older results, and outside tasks, bring no caution of their own.
    if comparison.caution or p < LEVEL:
        return comparison.caution
    if len(results.spec.get("seeds", ())) > 1 and "seed" not in comparison.slice:
        return f"The seeds' mean interval excludes 0, but one seed's p is {p:.2g}."
    own = {each.source for each in results.outcomes if each.task == comparison.task}
    sources = comparison.sources or len(own)
    few = f" An interval from {sources} sources runs narrow." * (0 < sources < _FEW_SOURCES)
    return f"The interval excludes 0, but p is {p:.2g}.{few} Go by p: no difference is shown."
