"""The `ratings` task, its statistics, and the rated sets of the registry."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import coherence_eval
from coherence_eval import CorpusError, SpecError
from coherence_eval_tasks.support.correlation import correlations
from tests.builders import rated_rows, write, write_jsonl

OVERLAP = {"overlap": {"scorer": "word-overlap"}}


def run(rows=None, models=OVERLAP, corpus=None, out=None, **options):
    corpus = corpus or {
        "reader": "table",
        "path": str(write_jsonl("r.jsonl", rows or rated_rows())),
    }
    spec = {"corpus": corpus, "models": models, "tasks": {"ratings": options}}
    return coherence_eval.run(spec, out=out)


def figure(results, metric="spearman", model="overlap", **part):
    (found,) = (s for s in results.scores if (s.metric, s.model, s.slice) == (metric, model, part))
    return found


def skipped(results):
    return {(each.what, each.reason): each.count for each in results.skipped}


def write_csv(path, rows, **dialect):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


@pytest.mark.parametrize("levels", [2, 5, 1000])
def test_weighted_correlations_equal_scipys_on_the_repeated_items(levels):
    generator = np.random.default_rng(levels)
    x, y, *controls = generator.integers((12, levels, 4, 30), size=(40, 4)).T.astype(float)
    weights = generator.integers(4, size=(5, 40))
    found = correlations(x, y, np.transpose(controls), weights.astype(float))
    for own, counts in zip(found, weights, strict=True):
        a, b, *rest = (stats.rankdata(each.repeat(counts)) for each in (x, y, *controls))
        design = np.column_stack([np.ones(len(a)), *rest])
        left = [each - design @ np.linalg.lstsq(design, each)[0] for each in (a, b)]
        expected = stats.spearmanr(a, b)[0], stats.kendalltau(a, b)[0], stats.pearsonr(*left)[0]
        assert own == pytest.approx(expected)


def test_every_level_can_be_recomputed_from_the_outcomes():
    results = run(group="doc", out="out")
    frame = results.frame("outcomes").rename(columns=lambda name: name.split(".")[-1])

    def rho(own):
        return stats.spearmanr(own["score"], own["rating"])[0]

    within = np.mean([rho(own) for _, own in frame.groupby("source")])
    assert (figure(results).value, figure(results).n) == (pytest.approx(within), 4)
    assert figure(results, level="overall").value == pytest.approx(rho(frame))
    means = frame.groupby("system")[["score", "rating"]].mean()
    assert figure(results, level="system").value == pytest.approx(rho(means))
    assert figure(results, system="b").value is None  # Its ratings are all 3.
    assert figure(results).low <= figure(results).value <= figure(results).high
    assert "Scores against ratings" in Path("out/report.html").read_text()


def test_length_has_nothing_left_once_length_is_accounted_for():
    results = run(models={"n": {"scorer": "length"}})
    assert figure(results, model="n").value is not None
    assert figure(results, "partial_spearman", "n").value is None


def test_a_model_is_no_better_than_itself():
    results = run(models=OVERLAP | {"same": OVERLAP["overlap"]}, baseline="same")
    assert [(each.difference, each.p) for each in results.comparisons] == [(0, 1)]


def test_bad_ratings_short_texts_and_flat_groups_are_counted():
    rows = rated_rows()
    odd = [rows[0] | {"coherence": each} for each in (None, "", "good", True, "NaN", "1,2,3")]
    flat = [row | {"doc": "flat", "coherence": 2} for row in rows[:3]]
    results = run([*rows, *odd, *flat, rows[0] | {"text": "One."}], group="doc")
    assert skipped(results) == {
        ("document", "fewer than two sentences"): 1,
        ("document", "its coherence is missing or not a number"): 6,
        ("group", "its ratings or overlap's scores are all equal"): 1,
    }
    assert figure(results).value == figure(run(group="doc")).value


@pytest.mark.parametrize("lowest", ["1", "1,5", "0,667"])
def test_a_decimal_comma_may_have_three_places(lowest):
    first, *rest = rated_rows()
    commas = [first | {"coherence": lowest}]
    commas += [row | {"coherence": f"{row['coherence']},667"} for row in rest]
    points = [row | {"coherence": row["coherence"].replace(",", ".")} for row in commas]
    assert run(commas).outcomes == run(points).outcomes


@pytest.mark.parametrize("other", [3.5, 950])
def test_a_comma_that_may_part_thousands_is_refused(other):
    first, *rest = rated_rows()
    with pytest.raises(CorpusError, match=f"has 1,200 beside {other}"):
        run([first | {"coherence": "1,200"}, first | {"coherence": other}, *rest])


def test_ties_and_few_groups_get_a_warning():
    rows = rated_rows()
    tied = [rows[0] | {"doc": "tied", "coherence": rating} for rating in (1, 2)]
    assert "ranks no texts" not in str(run(group="doc").warnings)
    warnings = str(run([*rows, *tied], group="doc").warnings)
    assert "overlap ranks no texts in 1 of the groups" in warnings
    assert "with only 5 groups" in warnings


def test_labels_that_differ_in_case_alone_get_a_warning():
    first, *rest = rated_rows()
    results = run([first | {"system": "A.", "coherence": "\uff11"}, *rest])
    assert "the column system has both 'A.' and 'a', which count as two" in results.warnings
    assert figure(results) == figure(run())


def test_a_spreadsheets_file_gives_the_clean_files_figure():
    rows = [{"Text": r["text"], "COHERENCE ": f"{r['coherence']},5"} for r in rated_rows()]
    content = Path(write_csv("r.csv", rows, delimiter=";")).read_bytes()
    write("r.csv", b"\xef\xbb\xbfMy ratings;\r\n;\r\n" + content + b";\r\n")
    assert figure(run(corpus={"reader": "table", "path": "r.csv"})) == figure(run())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"field": "coherance"}, "column 'coherance'.*did you mean 'coherence'"),
        ({"field": "system"}, "the column 'system' has no rating that is a number"),
        ({"group": "article"}, "`group` names the column 'article'"),
        ({"group": "doc", "folds": 5}, "5 folds need"),
        ({"corpus": {"name": "sample"}}, "ratings come from a table"),
    ],
)
def test_a_column_that_cannot_serve_is_named(options, words):
    with pytest.raises(CorpusError, match=words):
        run(**options)


def test_a_model_that_must_learn_needs_folds():
    with pytest.raises(SpecError, match="must learn first; set `folds`"):
        run(models={"grid": {"preset": "entity-grid"}})


@pytest.mark.parametrize("sign", [1, -1])
def test_with_folds_a_model_learns_whichever_way_the_ratings_go(sign):
    rows = [row | {"coherence": sign * row["coherence"]} for row in rated_rows()]
    models = OVERLAP | {"n": {"scorer": "length"}, "both": {"combine": ["overlap", "n"]}}
    results = run(rows, models, group="doc", folds=2)
    assert figure(results, model="both").value > 0.7
    assert sign * figure(results).value > 0.7
    assert len({(each.source, each.fold) for each in results.outcomes}) == 4


@pytest.mark.usefixtures("spacy_model")
def test_train_keeps_a_model_of_the_users_ratings(cli):
    rows = rated_rows()
    write_jsonl("r.jsonl", [row | {"coherence": -row["coherence"]} for row in rows])
    spec = '[corpus]\nreader="table"\npath="r.jsonl"\n[models.m]\npreset="entity-grid"\n'
    cli("train", write("s.toml", spec + "[tasks.ratings]\nfolds=2"), "--out", "m.zip")
    loose, _, tight = coherence_eval.score([row["text"] for row in rows[:3]], model="m.zip")
    assert loose.score > tight.score


def three_raters(rows):
    return [
        (number, row, row["coherence"] + d) for d in (-1, 0, 1) for number, row in enumerate(rows)
    ]


def summeval(rows):
    native = [
        {
            "decoded": r["text"],
            "expert_annotations": [{"coherence": r["coherence"] + d} for d in (-1, 1)],
        }
        for r in rows
    ]
    return str(write_jsonl("s.jsonl", native)), "expert_annotations.coherence"


def newsroom(rows):
    native = [
        {
            "ArticleID": row["doc"],
            "System": row["system"],
            "SystemSummary": row["text"].replace(".", "&#46;"),
            "CoherenceRating": rating,
        }
        for _, row, rating in three_raters(rows)
    ]
    return write_csv("n.csv", native), "CoherenceRating"


def hanna(rows):
    native = [{"Story ID": n, "Story": r["text"], "Coherence": c} for n, r, c in three_raters(rows)]
    return write_csv("h.csv", native), "Coherence"


def cohesentia(rows):
    native = {
        n: {
            "Title": "Sea",
            "Text": "Sea\n" + r["text"],
            "HolisticData": {"consensus_score": r["coherence"]},
        }
        for n, r in enumerate(rows)
    }
    return str(write("c.json", json.dumps(native))), "HolisticData.consensus_score"


def ellipse(rows):
    native = [
        {
            "text_id_kaggle": n,
            "full_text": r["text"].replace(". ", ".\n\n"),
            "Cohesion": r["coherence"],
        }
        for n, r in enumerate(rows)
    ]
    return write_csv("e.csv", native), "Cohesion"


def gcdc(rows):
    native = [
        {"text_id": n, "text": r["text"], "labelA": r["coherence"]} for n, r in enumerate(rows)
    ]
    return write_csv("Enron_test.csv", native), "labelA"


@pytest.mark.parametrize("shape", [summeval, newsroom, hanna, cohesentia, ellipse, gcdc])
def test_each_rated_set_reads_in_its_own_shape(shape):
    path, field = shape(rated_rows())
    found = run(corpus={"name": shape.__name__, "path": path}, field=field)
    assert [each.values for each in found.outcomes] == [each.values for each in run().outcomes]


def test_groups_too_small_to_account_for_length_have_no_partial_spearman():
    texts = [
        "The net hit the rope. The rope hit the net.",
        "The net hit the rope. A gull flew by it.",
    ]
    rows = [
        {"text": text, "coherence": (group + side) % 2, "doc": group}
        for group in range(12)
        for side, text in enumerate(texts)
    ]
    results = run(rows, group="doc")
    partial = figure(results, "partial_spearman")
    assert (partial.value, partial.low, partial.n, figure(results).n) == (None, None, 0, 12)
    assert "12 of the 12 groups have under 4 texts" in str(results.warnings)


def test_a_model_gains_nothing_by_giving_no_score(install_plugin):
    install_plugin(
        "shy",
        """
import numpy as np
class Shy(Scorer):
    "Knows the ratings of the first group, and keeps quiet on the others."
    name = "shy"
    def score(self, document, orders):
        return np.full(len(orders), int(document.id) if int(document.id) <= 3 else np.nan)
@hookimpl
def coh_eval_components():
    return [Shy]
""",
    )
    shy = {"shy": {"scorer": "shy"}}
    skipping, neutral = (run(models=shy, group="doc", unscored=u) for u in ("skip", "neutral"))
    assert (figure(skipping, model="shy").value, figure(skipping, model="shy").n) == (1, 1)
    assert (figure(neutral, model="shy").value, figure(neutral, model="shy").n) == (0.25, 4)
    assert figure(neutral, "coverage", "shy").value == 0.25
