import json

import pytest
import tomli_w

import coherence_eval
from coherence_eval import CorpusError, SpecError
from tests.builders import accuracies, shared_data, write, write_jsonl

NOUNS = "harbour rope tide gull net crew wind mast keel dock sail oar".split()
OVERLAP = {"overlap": {"scorer": "word-overlap"}}
LEARNER = {"weighed": {"combine": [{"scorer": "word-overlap"}, {"scorer": "length"}]}}


def text(start, step):
    places = [start + step * i for i in range(3)]
    return " ".join(f"The {NOUNS[p % 12]} hit the {NOUNS[(p + 1) % 12]}." for p in places)


def pairs(count=12, upside_down=False):
    """The better text repeats its nouns. Both are of one length."""
    sides = ("worse", "better") if upside_down else ("better", "worse")
    return [
        dict(zip(sides, (text(n, 1), text(n, 3)), strict=True)) | {"kind": "ab"[n % 2]}
        for n in range(count)
    ]


def spec(rows, models=OVERLAP, **options):
    corpus = {"reader": "table", "path": str(write_jsonl("pairs.jsonl", rows))}
    return {"corpus": corpus, "models": models, "tasks": {"preferences": options}}


def test_accuracy_is_broken_down_by_a_column_and_equal_scores_are_wrong():
    flipped = [row | {"kind": "c"} for row in pairs(4, upside_down=True)]
    results = coherence_eval.run(spec([*pairs(), *flipped], by="kind", baseline="overlap"))
    assert accuracies(results) == {"overlap": 0.75, "length": 0}
    assert {
        each.slice["kind"]: (each.value, each.n)
        for each in results.scores
        if each.slice and (each.model, each.metric) == ("overlap", "accuracy")
    } == {"a": (1, 6), "b": (1, 6), "c": (0, 4)}
    assert [each.difference for each in results.comparisons] == [-0.75, -1, -1, 0]


def test_pairs_that_say_nothing_are_left_out_and_counted():
    sound = text(0, 1)
    odd = [
        {"better": sound, "worse": None},
        {"better": "", "worse": sound},
        {"better": sound},
        {"better": sound, "worse": "One."},
        {"better": sound, "worse": sound + " \n"},
    ]
    results = coherence_eval.run(spec([*pairs(), *odd]))
    assert {each.reason: each.count for each in results.skipped if each.what == "pair"} == {
        "one of its texts is missing, or was left out": 4,
        "its two texts are the same": 1,
    }
    assert results.scores[0].n == 12


@pytest.mark.parametrize("upside_down", [False, True])
def test_a_model_learns_from_the_pairs(upside_down):
    results = coherence_eval.run(spec(pairs(upside_down=upside_down), LEARNER, folds=3))
    assert accuracies(results)["weighed"] == 1
    assert {each.fold for each in results.outcomes} == {1, 2, 3}


def test_a_split_column_parts_the_pairs_only_where_it_must():
    rows = [row | {"split": "train" if n < 8 else "test"} for n, row in enumerate(pairs())]
    assert coherence_eval.run(spec(rows)).scores[0].n == 12
    assert coherence_eval.run(spec(rows, test_on=["test"])).scores[0].n == 4
    results = coherence_eval.run(spec(rows, LEARNER))
    assert results.scores[0].n == 4 and "test split alone" in str(results.warnings)


def test_what_was_learned_can_be_kept(cli):
    write("spec.toml", tomli_w.dumps(spec(pairs(upside_down=True), LEARNER)))
    cli("train", "spec.toml", "--out", "model.zip")
    model = coherence_eval.load_model("model.zip")
    repeating, wandering = (coherence_eval.score(text(0, step), model=model) for step in (1, 3))
    assert wandering.score > repeating.score


def test_no_model_sees_which_side_a_text_is_on(install_plugin):
    install_plugin(
        "peek",
        """
import numpy as np
class Peek(Scorer):
    "Looks for the answer."
    name = "peek"
    def score(self, document, orders):
        return np.full(len(orders), float("better" in f"{document.id} {document.fields}"))
@hookimpl
def coh_eval_components():
    return [Peek]
""",
    )
    assert accuracies(coherence_eval.run(spec(pairs(), {"peek": {"scorer": "peek"}})))["peek"] == 0


@pytest.mark.parametrize(
    ("rows", "options", "error", "message"),
    [
        ([{"text": text(0, 1)}], {}, CorpusError, "columns better and worse"),
        ([{"better": text(0, 1), "worse": text(0, 1)}], {}, CorpusError, "two different texts"),
        (pairs(), {"by": ["knid"]}, CorpusError, "did you mean 'kind'"),
        (pairs(), {"folds": 2, "test_on": ["dev"]}, SpecError, "not both"),
    ],
)
def test_bad_input_names_its_cause(rows, options, error, message):
    with pytest.raises(error, match=message):
        coherence_eval.run(spec(rows, **options))


def test_length_on_the_challenge_pairs_is_what_counting_words_gives():
    path = shared_data("challenge") / "hard.jsonl"
    rows = list(map(json.loads, path.read_text().splitlines()))
    results = coherence_eval.run(spec(rows, {"length": {"scorer": "length"}}))
    alone = [
        [coherence_eval.score(row[side], model="length").score for side in ("better", "worse")]
        for row in rows
    ]
    assert [each.scores for each in results.outcomes] == [
        each for each in alone if None not in each
    ]
