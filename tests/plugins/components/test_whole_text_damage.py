"""The perturbations that damage a text as a whole."""

from dataclasses import replace
from difflib import SequenceMatcher
from random import Random

import pytest

from coherence_eval import PARAGRAPHS, Log, Mark, Span
from coherence_eval.scoring.texts import as_document
from coherence_eval_plugins.components.perturbations.padding import Filler, Restatement
from coherence_eval_plugins.components.perturbations.paragraphs import ParagraphShuffle
from coherence_eval_plugins.components.perturbations.references import LostAntecedent, NameChange
from coherence_eval_plugins.components.perturbations.topics import SecondHalf, TopicDrift

KEEPER = [
    "The lighthouse stood on a bare rock.",
    "One night the lamp went out, and Mara climbed the tower with a lantern.",
    "A wire had burnt through.",
    "It took Mara an hour to mend it.",
    "The boats thanked Mara later.",
    "The lamp never failed again.",
]
BAKER = [
    "The bakery opens early.",
    "Its owner, Tomas, buys flour from a mill.",
    "A tower of loaves fills the window by night, under a lantern.",
    "The mill was built on a river.",
    "That river floods in spring.",
    "Farmers dread the floods.",
    "They move their sheep uphill.",
]
ALL = [SecondHalf, TopicDrift, ParagraphShuffle, Restatement, NameChange, LostAntecedent, Filler]


def text(lines, name="keeper"):
    return as_document(name, "\n".join(lines), "lines", Log())


def damaged(perturbation, document=None, others=None, seed=0):
    document = text(KEEPER) if document is None else document
    others = [document, text(BAKER, "baker")] if others is None else others
    found = perturbation.damage(document, others, Random(seed))
    return found and [each.text for each in found]


@pytest.mark.parametrize("kind", ALL)
def test_each_changes_a_text_and_passes_over_one_that_is_too_short(kind):
    assert damaged(kind()) not in (None, KEEPER)
    assert damaged(kind()) == damaged(kind())
    assert damaged(kind(), text(["Rain fell."])) is None
    assert damaged(kind(), text([])) is None


def test_a_second_half_is_a_run_from_inside_another_source():
    found = damaged(SecondHalf())
    start = BAKER.index(found[3])
    assert start > 0
    assert found == KEEPER[:3] + BAKER[start : start + 3]
    assert damaged(SecondHalf(), others=[replace(text(BAKER, "b"), source="keeper")]) is None


def test_a_drift_starts_from_the_words_before_it_and_repeats_nothing():
    found = damaged(TopicDrift())
    assert found[:3] == [*KEEPER[:2], BAKER[2]]
    assert len(set(found)) == len(KEEPER)


@pytest.mark.parametrize("seed", range(5))
def test_paragraphs_move_whole(seed):
    marks = [Mark("", tuple(Span(row, 0, 1) for row in own)) for own in ([0, 1, 2, 3], [4, 5])]
    document = text(KEEPER).with_layer(PARAGRAPHS, marks)
    assert damaged(ParagraphShuffle(), document, seed=seed) == KEEPER[4:] + KEEPER[:4]


def test_a_restatement_borrows_another_versions_wording_or_makes_its_own():
    wording = "Mara took a lantern up the tower when the lamp failed one night."
    version = replace(text([wording, "Gulls nest there."], "retold"), source="keeper")
    assert damaged(Restatement(), others=[version]).index(wording) > 1
    (new,) = set(damaged(Restatement(), others=[])) - set(KEEPER)
    assert max(SequenceMatcher(a=new, b=each).quick_ratio() for each in KEEPER) > 0.7


@pytest.mark.parametrize("seed", range(4))
def test_a_name_stays_at_first_and_then_changes_for_good(seed):
    found = damaged(NameChange(), seed=seed)
    assert found[:3] == KEEPER[:3]
    assert found[4] == "The boats thanked Tomas later."


def test_an_antecedent_is_lost_to_a_pronoun_or_with_its_sentence():
    assert damaged(LostAntecedent())[1] in {KEEPER[1].replace("Mara", x) for x in ("he", "she")}
    nameless = ["A heron stood in the weir.", "It caught nothing.", "The rain came."]
    assert damaged(LostAntecedent(), text(nameless)) == nameless[1:]


def test_filler_replaces_its_share_and_spares_the_opening():
    found = damaged(Filler(share=0.5))
    assert (len(found), found[0], len(set(found) - set(KEEPER))) == (6, KEEPER[0], 3)
