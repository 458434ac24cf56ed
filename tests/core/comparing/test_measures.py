import numpy as np
import pytest
from scipy.stats import ttest_ind

from coherence_eval.comparing import measures


def test_two_groups_get_about_welchs_test():
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 3, 60), rng.normal(1.3, 1, 400)
    found, welch = measures.unpaired("score", a, b), ttest_ind(b, a, equal_var=False)
    assert found.difference == pytest.approx(b.mean() - a.mean())
    assert (found.low, found.high) == pytest.approx(tuple(welch.confidence_interval()), abs=0.01)
    assert found.p == pytest.approx(welch.pvalue, rel=0.1)


@pytest.mark.parametrize("real", [0, -0.5])
@pytest.mark.parametrize("kind", ["paired", "unpaired"])
def test_what_length_explains_is_taken_off_and_no_more(kind, real):
    rng = np.random.default_rng(1)
    short, long = rng.normal(2, 0.5, (500, 1)), rng.normal(3, 0.5, (500, 1))
    a, b = (each[:, 0] + rng.normal(0, 0.3, 500) for each in (short, long + real))
    assert getattr(measures, kind)("score", a, b).verdict == "better"
    found = getattr(measures, f"{kind}_at_equal_length")("score", a, b, short, long)
    assert found.low < real < found.high < found.low + 0.2
    assert found.verdict == ("worse" if real else "undecided")
    if kind == "paired" and real:
        assert found.losses > 3 * found.wins


def test_a_length_that_always_differs_alike_cannot_be_accounted_for():
    a, lengths = np.arange(20.0), np.ones((20, 1))
    assert measures.paired_at_equal_length("score", a, a**2, lengths, lengths + 1) is None
    assert measures.unpaired_at_equal_length("score", a, a**2, lengths, lengths + 1) is None


def test_rounding_is_no_difference():
    a = np.linspace(-2, 2, 50)
    found = measures.paired("score", a, a - 1e-7)
    assert (found.difference, found.p, found.ties) == (0, 1, 50)
