"""Rows other than sentences, several role schemes in a grid, and scorers that take batches."""

import numpy as np
import pytest

from coherence_eval import Mark, MarkLayer, NoScore, Scorer, Span, current_work, run, written_order
from coherence_eval.models.grid_maker import GridMaker
from coherence_eval.models.rows import Rows
from coherence_eval.models.simple import GridModel
from coherence_eval_plugins.components.extractors.stems import Nouns
from coherence_eval_plugins.components.featurizers.ngram import Ngram
from coherence_eval_plugins.components.rankers.svm import Svm
from coherence_eval_plugins.components.roles.grammatical import Grammatical
from tests.builders import build_model, nouns, random_document, random_orders, rows_of, spec

CLAUSES = MarkLayer("clauses", depends_on_order=False)


def grid_model(rows):
    maker = GridMaker(Nouns(), Grammatical(), rows=rows)
    return GridModel(maker=maker, featurizer=Ngram(), ranker=Svm())


@pytest.mark.parametrize("seed", range(20))
def test_clauses_as_rows_give_the_features_of_clauses_written_as_sentences(seed):
    document = random_document(seed).without({"relations"})
    pieces = [
        [Span(row, a, b) for a, b in ((0, size // 2), (size // 2, size)) if a < b]
        for row, size in enumerate(len(each.words) for each in document.sentences)
    ]
    marked = document.with_layer(CLAUSES, [Mark("c", (span,)) for own in pieces for span in own])
    orders = random_orders(len(document), seed)
    expected = []
    for order in orders:
        parted = [
            type(own := document.sentences[row])(
                own.words[a:b], tags=own.tags[a:b], heads=own.heads[a:b], labels=own.labels[a:b]
            )
            for sentence in order
            for row, a, b in pieces[sentence]
        ]
        flat = type(document)("flat", tuple(parted))
        expected += rows_of(grid_model("sentences").encode(flat, written_order(flat)))
    assert rows_of(grid_model("clauses").encode(marked, orders)) == expected


def test_no_word_is_lost_to_nested_split_or_missing_marks():
    marks = [
        Mark("around", (Span(0, 1, 5),)),
        Mark("inside", (Span(0, 2, 4),)),
        Mark("across", (Span(2, 0, 1), Span(3, 0, 1))),
    ]
    rows = Rows(nouns("a b c d e f", "g h", "i j", "k").with_layer(CLAUSES, marks), "clauses")
    assert rows.texts() == ["a b e f", "c d", "g h", "i j k"]
    assert rows.orders(np.array([[3, 1, 0, 2]])).tolist() == [[3, 2, 0, 1]]


def test_a_cell_holds_the_roles_of_both_schemes():
    document = random_document(3)
    first, second, both = (
        build_model(preset="entity-grid", roles=roles).grid(document)
        for roles in ("grammatical", "discourse", ["grammatical", "discourse"])
    )
    assert len(second.rows)
    for column in range(len(both.entities)):
        cells = zip(first.column(column), second.column(column), strict=True)
        assert both.column(column) == [tuple(sorted({*a, *b})) for a, b in cells]


def test_the_results_spec_of_two_schemes_runs_again():
    models = {"m": {"preset": "entity-grid", "roles": ["grammatical", {"name": "discourse"}]}}
    first = run(spec(models=models, permutations=2))
    assert run(first.spec, cache=False).scores == first.scores


def test_a_batch_is_prepared_and_then_scored_at_once():
    calls = []

    class Batched(Scorer):
        name = "batched"
        depends_on_order = False

        def prepare(self, documents, orders):
            calls.append(("prepare", len(documents)))

        def score(self, document, orders):
            raise AssertionError

        def score_many(self, documents, orders):
            calls.append(("score", len(documents)))
            current_work().log.count("requests", len(documents))
            return [NoScore("it is busy"), *(-np.arange(len(own)) for own in orders[1:])]

    results = run(spec(models={"m": {"scorer": "batched"}}, folds=2), components=[Batched])
    assert calls == [("prepare", 16), ("score", 16)] * 3
    assert results.scores[0].value == 45 / 48
    assert results.notes == ["This run used 48 requests."]
    assert "m gave 3 of the texts no score: it is busy" in results.warnings[0]


def test_grid_draws_any_order(cli, starter):
    command = ["grid", starter, "sample_news_bridge#1", "--model", "role-matrix"]
    command += ["--set", "corpus.window=4", "--entity", "bridg"]
    plain, moved = (cli(*command, *order).stdout for order in ([], ["--order", "4,3,2,1"]))
    assert "retained" in moved
    assert sorted(plain.splitlines()[1:]) == sorted(moved.splitlines()[1:])
    assert moved.index("S4") < moved.index("S1")
    assert "each number from 1 to 4 once" in cli(*command, "--order", "1,1", status=2).stderr
