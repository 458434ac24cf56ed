"""The small network behind the annotators, its training and its file."""

import numpy as np
import pytest

from coherence_eval import ModelError, Seen
from coherence_eval_plugins.engines.annotating.fitting import Input, Lesson, Schedule, fit
from coherence_eval_plugins.engines.annotating.network import Network, Vocabulary, best_in_groups
from coherence_eval_plugins.engines.annotating.weights import Networks, open_networks

PAIRS = [[f"a {a}", f"b {b}"] for a in (0, 1) for b in (0, 1)]


def either_but_not_both():
    names = Vocabulary.of(PAIRS, 1)
    lessons = [Lesson.of_classes({"in": Input(names.rows(PAIRS))}, [0, 1, 1, 0], 2)] * 50
    schedule = Schedule(width=16, epochs=10, rate=0.3, blind=0, numb=0)
    return fit(lessons, {"in": names}, ("no", "yes"), schedule, "")


def answers(network, items):
    return network.scores(network.named("in", items))


def test_it_learns_what_no_linear_model_can_and_always_alike():
    first, second = either_but_not_both(), either_but_not_both()
    assert answers(first, PAIRS).argmax(axis=1).tolist() == [0, 1, 1, 0]
    assert (answers(first, PAIRS) == answers(second, PAIRS)).all()


def test_an_unknown_or_repeated_name_adds_nothing():
    scores = answers(either_but_not_both(), [["a 0"], ["a 0", "c 7"], ["a 0", "a 0"]])
    assert (scores == scores[0]).all()


def test_a_file_gives_the_network_back_to_its_owner_alone(tmp_path):
    network, path = either_but_not_both(), tmp_path / "weights.zip"
    Networks("mine", {"xor": network}, Seen.of([])).save(path, {})
    opened = open_networks(path, "mine")["xor"]
    assert answers(opened, PAIRS) == pytest.approx(answers(network, PAIRS), abs=0.05)
    with pytest.raises(ModelError, match="holds the weights of mine, not of yours"):
        open_networks(path, "yours")


def test_weights_that_do_not_fit_each_other_are_refused(tmp_path):
    sound, path = either_but_not_both(), tmp_path / "weights.zip"
    broken = Network(sound.tables, sound.vocabularies, sound.bias[:3], sound.output, sound.classes)
    Networks("mine", {"xor": broken}, Seen.of([])).save(path, {})
    with pytest.raises(ModelError, match="is damaged"):
        open_networks(path, "mine")


def test_the_first_of_equal_scores_wins_its_group():
    scores = np.array([1, 3, 3, -5, 2, 2 + 1e-12])
    assert best_in_groups(scores, np.array([0, 3, 4])).tolist() == [1, 3, 4]
