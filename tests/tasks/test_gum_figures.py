"""The figures on GUM, exactly enough to tell each variant from every other."""

from itertools import combinations

import numpy as np
import pytest

import coherence_eval
from tests.builders import SPECS

PAIRS = 14_760
# The solver's sums can differ between processors, and so turn a few pairs.
TURNED = 7

# The pairs won and tied in release 0.1.0, and the accuracy that an independent implementation
# found with other shuffles and folds.
EXPECTED = {
    "entity-grid": (11_590, 59, 78.8),
    "lin2011": (13_725, 167, 93.7),
    "lin2011-combined": (13_812, 11, 94.0),
    "liu2024": (13_611, 363, 92.3),
    "liu2024-inter": (13_776, 459, 93.8),
    "liu2024-intra": (8_063, 2_055, 55.1),
    "liu2024-mark-scope": (13_791, 363, 94.0),
    "liu2024-inter-level-2": (13_823, 457, 93.9),
    "liu2024-no-argument": (12_845, 366, 88.0),
    "liu2024-no-type": (13_087, 366, 88.7),
    "liu2024-coreference": (14_139, 159, 95.5),
    "leak-probe": (14_478, 278, 98.1),
}


def test_the_expected_figures_on_gum(gum):
    for first, second in combinations(EXPECTED.values(), 2):
        assert np.abs(np.subtract(first, second)).max() > 2 * TURNED, "one could pass for the other"
    results = coherence_eval.run(SPECS / "gum-shuffle.toml", overrides={"corpus.path": str(gum)})
    assert {score.n for score in results.scores} == {PAIRS}
    scores = {(score.model, score.metric): score for score in results.scores}
    for model, (won, tied, independent) in EXPECTED.items():
        accuracy, ties = scores[model, "accuracy"], scores[model, "ties"]
        found = (PAIRS * accuracy.value, PAIRS * ties.value)
        assert found == pytest.approx((won, tied), abs=TURNED), model
        assert accuracy.low < independent / 100 < accuracy.high, model
        assert accuracy.protocol == (None if model == "entity-grid" else "retained"), model
