import numpy as np
import pytest
from scipy import stats

import coherence_eval
from coherence_eval import Bootstrap, Tally, paired_test, seeded_order, verdicts
from tests.builders import nouns, spec


def test_a_mean_has_the_interval_that_theory_gives():
    values = np.random.default_rng(0).normal(3, 2, 400)
    value, low, high = Bootstrap(values).mean()
    assert value == pytest.approx(values.mean())
    assert (low, high) == pytest.approx(stats.norm.interval(0.95, value, stats.sem(values)), 0.01)


def test_copies_within_a_source_do_not_narrow_an_interval():
    values, names = np.arange(20.0), [f"{n:02}" for n in range(20)]
    assert Bootstrap(np.tile(values, 5), names * 5).mean() == Bootstrap(values, names).mean()
    assert Bootstrap(values, ["one"] * 20).mean() == (9.5, None, None)
    assert Bootstrap([(0, 0), (0, 0)]).estimate(np.divide) == (None, None, None)


@pytest.mark.parametrize("scale", [1, 1e-12])
def test_p_is_that_of_an_exact_permutation_test_at_any_scale(scale):
    first, second = np.random.default_rng(1).normal([[0.6], [0]], size=(2, 12))
    exact = stats.permutation_test((first - second,), np.mean, permutation_type="samples")
    found = paired_test(first * scale, second * scale)
    assert found.p == pytest.approx(exact.pvalue, abs=0.01)
    assert found.value == pytest.approx((first - second).mean() * scale)
    assert paired_test(first, first).p == 1


def test_counts_are_compared_as_rates():
    found = paired_test([9, 1], [5, 0], trials=[10, 10])
    assert (found.value, found.sources) == (0.25, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1]), "one number on each side"),
        (([1, np.nan], [1, 2]), "finite"),
        (([], []), "no values"),
        (([1, 2], [1, 2], ["a"]), "2 values, but 1 sources"),
    ],
)
def test_lists_that_cannot_be_paired_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        paired_test(*arguments)


def test_an_interval_that_disagrees_with_p_comes_with_a_word():
    few = paired_test([3, 1, 4, 1, 5, 0], [0] * 6)
    assert few.low > 0 and few.p == pytest.approx(4 / 64, abs=0.01)
    assert "6 sources" in few.caution and "go by p" in few.caution
    assert paired_test(np.arange(1, 31), np.zeros(30)).caution is None
    assert paired_test([1, -1] * 10, np.zeros(20)).caution is None


def test_giving_no_score_is_a_tie_and_lowers_coverage():
    class Stub:
        key, seed = "t", 0

    scores = [np.array([2.0, 1, np.nan]), np.array([np.nan, 1, 1])]
    assert verdicts(scores[0]).tolist() == [1, 0]
    tally = Tally.of(Stub, "m", [nouns("a", source=name) for name in "ab"], scores)
    found = {name: score.value for name, score in tally.scores().items()}
    assert (found["accuracy"], found["ties"], found["coverage"]) == (0.25, 0.75, 0.25)
    assert next(tally.outcomes()).scores == [2, 1, None]


def test_a_sample_does_not_depend_on_what_else_is_there():
    names = list(map(str, range(50)))
    whole = seeded_order(names, "sample", 0)
    assert seeded_order(names[:20][::-1], "sample", 0) == [n for n in whole if int(n) < 20]
    assert seeded_order(names, "sample", 1) != whole


def test_every_document_can_be_tested_where_nothing_learns():
    overlap = {"m": {"scorer": "word-overlap"}}
    results = coherence_eval.run(spec(models=overlap, folds=None, test_all=True))
    assert len(results.outcomes) == 48 and not results.warnings
    with pytest.raises(coherence_eval.SpecError, match="nothing to learn from"):
        coherence_eval.run(spec(models={"m": {"preset": "entity-grid"}}, folds=None, test_all=True))


def test_results_say_what_each_task_declared(recwarn):
    class Undeclared(coherence_eval.Task):
        """A task from before there were declarations, with options of their names."""

        name = "undeclared"
        metrics: tuple[str, ...] = ("accuracy",)
        version: str = "b"

        def run(self, experiment):
            yield coherence_eval.Score(
                task=experiment.key, model="m", metric="accuracy", value=1, n=1
            )

    own = spec({"name": "sample", "limit": 4}, {"m": {"scorer": "length"}}, test_all=True)
    own["tasks"]["undeclared"] = {"version": "c"}
    results = coherence_eval.run(own, components=[Undeclared])
    assert "a shuffle of its sentences" in results.metric("shuffle", "accuracy").description
    assert (results.tasks["undeclared"].version, results.tasks["undeclared"].metrics) == (1, [])
    assert results.metric("undeclared", "accuracy").unit == "rate"
    assert not [each for each in recwarn if "shadows" in str(each.message)]
