"""How entities are worded and when they return, and the strength of relations."""

from dataclasses import replace
from math import log

import numpy as np
import pytest

from coherence_eval import Log, Relation, Span
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator
from coherence_eval_plugins.components.scorers.relation_strength import RelationStrength
from tests.builders import build_model, nouns, raw_text, rows_of


def gaps_of(document, *orders):
    model = build_model(extractor="nouns", roles="grammatical", featurizer="gaps")
    (part,) = model.parts
    return rows_of(part.featurizer.featurize(model.grid(document), np.array(orders)))


def subjects(*sentences):
    document = nouns(*sentences)
    parsed = (
        replace(each, heads=(-1,) * len(each.words), labels=("nsubj",) * len(each.words))
        for each in document.sentences
    )
    return replace(document, sentences=tuple(parsed))


def test_gaps_are_counted_in_the_order_that_is_asked_for():
    document = subjects("boat", "gull", "rain", "boat")
    written, joined = gaps_of(document, [0, 1, 2, 3], [1, 0, 3, 2])
    assert written == {
        "2 rows: enters as S": 0.25,
        "2 rows: S in the first row": 0.25,
        "repeated: S in the last row": 0.25,
        "2 rows: returns after 3": 0.25,
        "S returns as S after 3+": 0.25,
    }
    assert joined == {
        "1 row: S in the first row": 0.25,
        "1 row: S in the last row": 0.25,
        "2 rows: enters as S": 0.25,
        "2 rows: returns after 1": 0.25,
        "S returns as S after 1": 0.25,
    }


def test_four_entities_in_one_row_count_as_two():
    (found,) = gaps_of(subjects(*["boat gull rain tide"] * 2), [0, 1])
    assert found["S returns as S after 1"] == 2 / 2


def test_a_text_without_entities_has_no_gaps():
    document = subjects("boat", "boat")
    verbs = tuple(replace(each, tags=("VERB",)) for each in document.sentences)
    assert gaps_of(replace(document, sentences=verbs), [0, 1]) == [{}]


def test_the_form_of_each_mention(spacy_model):
    text = (
        "Anna Holt bought a mill. She painted the mill. Later, Holt sold flour. "
        "Her flour was better than the flour of a rival."
    )
    (document,) = SpacyAnnotator().annotate([raw_text(text)], Log())
    grid = build_model(extractor="nouns", roles="mention-form", featurizer="gaps").grid(document)
    found = {
        name: [role for cell in grid.column(number) for role in cell]
        for number, name in enumerate(grid.entities)
    }
    assert found["holt"] == ["full", "name"]
    assert found["mill"] == ["indef", "def"]
    assert found["flour"] == ["bare", "def"]


def test_the_strength_is_the_mean_log_odds_of_the_surest_relations():
    def between(row, kind, confidence):
        first, second = (Span(row, 0, 1),), (Span(row + 1, 0, 1),)
        return Relation(type=kind, senses=(kind,), arg1=first, arg2=second, confidence=confidence)

    relations = (between(0, "EntRel", 0.6), between(0, "Hypophora", 0.9), between(1, "NoRel", 0.75))
    document = nouns("a", "b", "c", relations=relations)
    written, turned = RelationStrength().score(document, np.array([[0, 1, 2], [0, 2, 1]]))
    assert written == pytest.approx((log(9) - log(3)) / 2, abs=0.01)
    assert turned < written
    assert RelationStrength().score(nouns("a", relations=()), np.array([[0]])).tolist() == [0]
