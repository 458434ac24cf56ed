"""Perturbations and the `damage` task."""

from random import Random

import pytest

import coherence_eval
from coherence_eval import CorpusError, Document, Sentence, SpecError
from coherence_eval_plugins.components.perturbations.connectives import ConnectiveSwap
from coherence_eval_plugins.components.perturbations.entities import EntitySwap
from coherence_eval_plugins.components.perturbations.sentences import (
    Deletion,
    Intrusion,
    Repetition,
)
from coherence_eval_plugins.components.perturbations.words import Splice, WordNoise
from tests.builders import nouns, task_spec, write, write_jsonl

OVERLAP = {"overlap": {"scorer": "word-overlap"}}


def outcomes(perturbation, document, others=()):
    found = (perturbation.damage(document, others, Random(seed)) for seed in range(200))
    return {own and " / ".join(each.text for each in own) for own in found}


def test_whole_sentences_go_come_and_repeat():
    text, other = nouns("a", "b", "c"), nouns("opening", "stranger", "b", id="other")
    assert outcomes(Deletion(), text) == {"a / c"}
    assert outcomes(Repetition(), nouns("a", "b")) == {"a / a / b", "a / b / a", "a / b / b"}
    assert outcomes(Intrusion(), text, [text, other]) == {"a / stranger / c", "a / b / stranger"}
    assert outcomes(Intrusion(), text, [text]) == outcomes(Deletion(), nouns("a", "b")) == {None}


def test_of_many_candidates_the_most_alike_intrudes():
    others = [nouns("opening", "boat sank", "cake rose", id="other")]
    assert outcomes(Intrusion(candidates=50), nouns("boat left", "x"), others) == {
        "boat left / boat sank"
    }


def test_a_connective_gets_another_meaning_and_keeps_its_place_in_the_grammar():
    assert outcomes(ConnectiveSwap(), nouns("But we left")) == {"So we left"}
    assert outcomes(ConnectiveSwap(), nouns("We left because it rained")) == {
        f"We left {word} it rained" for word in ("although", "even though", "whereas", "unless")
    }
    swapped = outcomes(ConnectiveSwap(), nouns("However , it held"))
    assert "As a result , it held" in swapped
    assert "Nevertheless , it held" not in swapped
    others = nouns("Later that day it was so cold", "All but the cat left because of it")
    assert outcomes(ConnectiveSwap(), others) == {None}


def test_a_later_mention_becomes_another_entity():
    first = Sentence(("Ada", "Byron", "met", "Ben"), tags=("PROPN", "PROPN", "VERB", "PROPN"))
    second = Sentence(
        ("Byron", "left", "."), tags=("PROPN", "VERB", "X"), spaces=(True, False, True)
    )
    assert outcomes(EntitySwap(), Document("d", (first, second))) == {
        "Ada Byron met Ben / Ben left."
    }
    assert outcomes(EntitySwap(), Document("d", (first,))) == {None}


def test_sentences_are_spliced_and_words_replaced():
    text = nouns(" ".join("abcdefgh"), " ".join("stuvwxyz"))
    assert "a b c x y z / s t u v w x y z" in outcomes(Splice(), text)
    written = " / ".join(each.text for each in text.sentences)
    changed = {sum(map(str.__ne__, own, written)) for own in outcomes(WordNoise(rate=0.2), text)}
    assert max(changed) == 3


def test_each_kind_is_reported_beside_length_and_what_cannot_apply_is_counted():
    results = coherence_eval.run(task_spec("damage", OVERLAP, folds=2))
    found = {(s.model, s.metric, s.slice.get("damage")): s for s in results.scores}
    assert found["length", "accuracy", "repetition"].value == 1
    assert found["length", "accuracy", "deletion"].value == 0
    assert found["length", "ties", "intrusion"].value == 1
    (left_out,) = results.skipped
    assert left_out.reason == "connective-swap cannot apply to the text"
    assert found["overlap", "accuracy", "connective-swap"].n == 48 - left_out.count
    assert found["overlap", "accuracy", None].n == 5 * 48 - left_out.count
    assert coherence_eval.run(results.spec, cache=False).scores == results.scores


@pytest.mark.usefixtures("spacy_model")
def test_a_model_learns_from_damage_that_is_annotated_afresh(cli):
    spec = """
    corpus.name = "sample"
    models.m.preset = "lin2011"
    tasks.damage = { perturbations = ["repetition", "deletion"], folds = 3, copies = 2 }
    """
    results = coherence_eval.run(write("spec.toml", spec))
    assert (results.scores[0].protocol, results.scores[0].n > 150) == ("reparsed", True)
    assert results.scores[0].low > 0.5
    assert "en_core_web_sm" in results.versions
    assert "pairs from 48 documents" in cli("train", "spec.toml", "--out", "m.zip").stdout


@pytest.mark.parametrize(
    ("models", "options", "words"),
    [
        (OVERLAP, {"perturbations": ["deleton"]}, r"perturbations\[0\].*did you mean 'deletion'"),
        (OVERLAP, {"perturbations": [{"name": "word-noise", "rate": 2}]}, r"\[0\].rate"),
        (OVERLAP, {"perturbations": []}, "one or more"),
        (OVERLAP, {"relations": "retained"}, "tasks.damage.relations"),
    ],
)
def test_a_faulty_damage_task_is_refused(models, options, words):
    with pytest.raises(SpecError, match=words):
        coherence_eval.run(task_spec("damage", models, **options))


def test_damage_that_never_applies_is_an_error():
    path = write_jsonl("t.jsonl", [{"text": f"Text {n} starts. It ends."} for n in range(4)])
    spec = task_spec("damage", OVERLAP, perturbations=["deletion"], folds=2)
    with pytest.raises(CorpusError, match="none of the perturbations can apply"):
        coherence_eval.run(spec | {"corpus": {"reader": "table", "path": str(path)}})
