import numpy as np
import pytest

from coherence_eval_tasks.insertion import best_rivals, moves
from tests.builders import build_model, random_document


@pytest.mark.parametrize("size", [2, 3, 7])
def test_moves_are_every_other_position(size):
    for sentence in range(size):
        rest = [each for each in range(size) if each != sentence]
        expected = [[*rest[:at], sentence, *rest[at:]] for at in range(size) if at != sentence]
        assert moves(size, sentence).tolist() == expected


@pytest.mark.parametrize("seed", range(10))
def test_insertion_equals_trying_each_position_alone(seed, monkeypatch):
    monkeypatch.setattr("coherence_eval_tasks.insertion._PLACES_AT_ONCE", 200)
    model, document = build_model(scorer="entity-graph"), random_document(seed, 14)
    ranking, size = model.load({}), len(document)

    def score(order):
        return ranking.score(model.encode(document, np.array([order])))[0]

    scores, places = best_rivals(model, ranking, document)
    best = [max(map(score, moves(size, i))) for i in range(size)]
    assert scores.tolist() == pytest.approx([score(range(size)), *best])
    for sentence, place in enumerate(places):
        order = [each for each in range(size) if each != sentence]
        order.insert(place, sentence)
        assert place != sentence and score(order) == pytest.approx(best[sentence])
