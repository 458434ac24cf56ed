from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from scipy.optimize import minimize

from coherence_eval import Document, Features, Log, Relation, Sentence, Span, Training
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator
from coherence_eval_plugins.components.extractors.stems import Nouns, StemmedPos
from coherence_eval_plugins.components.rankers.svm import Svm
from tests.builders import build_model, nouns


def first_cell(document, **roles):
    model = build_model(preset="lin2011", extractor="nouns", roles=roles)
    return set(model.grid(document).column(0)[0])


def test_documents_are_immutable():
    with pytest.raises(FrozenInstanceError):
        nouns("boat").id = "other"


def test_extractors_group_stems_and_count_mentions():
    words = ("Sails", "sail", "sailing", "the", "Harbour")
    sentence = Sentence(words, tags=("NOUN", "NOUN", "VERB", "DET", "PROPN"))

    def found(extractor):
        return {e.name: len(e.mentions) for e in extractor.extract(Document("d", (sentence,)))}

    assert found(StemmedPos()) == {"sail": 3, "harbour": 1}
    assert found(Nouns()) == {"sail": 2, "harbour": 1}
    assert found(Nouns(min_frequency=2)) == {"sail": 2}


@pytest.mark.parametrize(
    ("labels", "role"),
    [
        *((label, "S") for label in ("nsubj", "nsubj:outer", "nmod obj nsubj")),
        *((label, "O") for label in ("obj", "iobj", "dobj", "dative", "obj compound")),
        *((label, "O") for label in ("nsubj:pass", "nsubjpass")),
        *((label, "X") for label in ("pobj", "obl:agent", "root")),
    ],
)
def test_grammatical_roles(labels, role):
    size = len(labels.split())
    sentence = Sentence(
        ("boat",) * size, tags=("NOUN",) * size, heads=(-1,) * size, labels=tuple(labels.split())
    )
    assert first_cell(Document("d", (sentence,)), name="grammatical") == {role}


@pytest.mark.parametrize(
    ("options", "roles"),
    [
        ({}, "Cont.Arg1 Exp.Arg1 Temp.Arg2 EntRel.Arg1"),
        ({"level": 0}, "Arg1 Arg2"),
        ({"level": 0, "argument": False}, "Rel"),
        ({"level": 2, "argument": False}, "Cont.Cause Exp.Conjunction Temp EntRel"),
        ({"level": 3, "argument": False}, "Cont.Cause.Reason Exp.Conjunction Temp EntRel"),
        ({"types": "explicit"}, "Temp.Arg2"),
        ({"types": "implicit"}, "Cont.Arg1 Exp.Arg1 EntRel.Arg1"),
        ({"scope": "intra", "mark_scope": True}, "Intra.Temp.Arg2"),
        ({"scope": "inter", "exclude": ["entrel", "Contingency"]}, "Exp.Arg1"),
        ({"scope": "inter", "exclude": ["Expansion.Conjunction"]}, "Cont.Arg1 EntRel.Arg1"),
        (
            {"exclude": ["Contingency.Cause.Result", "Temporal", "Expansion"]},
            "Cont.Arg1 EntRel.Arg1",
        ),
    ],
)
def test_discourse_roles(options, roles):
    boat, tide, gull = (Span(0, 0, 1),), (Span(0, 1, 2),), (Span(1, 0, 1),)
    both = ("Contingency.Cause.Reason", "Expansion.Conjunction")
    relations = (
        Relation(type="Implicit", senses=both, arg1=boat, arg2=gull),
        Relation(type="Explicit", senses=("Temporal",), arg1=tide, arg2=boat),
        Relation(type="EntRel", senses=("EntRel",), arg1=boat, arg2=gull),
    )
    document = nouns("boat tide", "gull", relations=relations)
    assert first_cell(document, name="discourse", **options) == set(roles.split())


def training_from(differences):
    names = tuple("abc"[: differences.shape[1]])
    inputs = [Features(names, np.stack([row, 0 * row])) for row in differences]
    pairs = np.arange(2 * len(inputs)).reshape(-1, 2)
    return Training(inputs=inputs, sources=["s"] * len(inputs), pairs=pairs)


@pytest.mark.parametrize("pairs", [1, 2, 60])
def test_svm_minimises_svm_lights_objective(pairs):
    differences = np.random.default_rng(0).normal(0.3, 1, size=(pairs, 3)) / 50
    cost = np.linalg.norm(differences, axis=1).mean() ** -2

    def objective(weights):
        return weights @ weights / 2 + cost * np.maximum(0, 1 - differences @ weights).sum()

    found = Svm().fit(training_from(differences)).weights
    best = minimize(objective, np.zeros(3), method="Nelder-Mead")
    assert objective(np.array([found[name] for name in "abc"])) <= best.fun * 1.005


def test_svm_with_nothing_to_learn_or_unseen_features_scores_zero():
    unseen = Features(("z",), np.array([[1.0], [2.0]]))
    for differences in (np.zeros((3, 2)), np.ones((3, 2))):
        assert list(Svm().fit(training_from(differences)).score(unseen)) == [0, 0]


def test_a_combination_ignores_the_scale_of_its_parts():
    model = build_model(preset="lin2011-combined")
    rng = np.random.default_rng(1)
    values = rng.normal(size=(40, 2, 2, 1)) + np.array([0.5, 0])[:, None]

    def scores(stretch):
        inputs = [(Features(("1",), a * stretch), Features(("2",), b)) for a, b in values]
        training = Training(inputs=inputs, sources=["s"] * 40, pairs=np.arange(80).reshape(-1, 2))
        return model.fit(training).score(inputs[0])

    assert scores(1024) == pytest.approx(scores(1))


@pytest.mark.usefixtures("spacy_model")
def test_spacy_fills_only_what_is_missing_and_ignores_neighbours():
    texts = ["The crew mended the net .", "It was torn by a storm . Gulls watched", "Rain fell ."]
    bare = Document("d", tuple(Sentence(tuple(text.split())) for text in texts))
    tagged = replace(bare, sentences=(replace(bare.sentences[0], tags=("X",) * 6),))
    forward, backward, kept = SpacyAnnotator().annotate(
        [bare, bare.select([2, 1, 0]), tagged], Log()
    )
    (alone,) = SpacyAnnotator().annotate([bare.select([1])], Log())

    assert forward.sentences[0].tags[:3] == ("DET", "NOUN", "VERB")
    assert forward.sentences[0].labels[1::3] == ("nsubj", "dobj")
    assert forward.sentences == backward.sentences[::-1]
    assert alone.sentences[0] == forward.sentences[1]
    assert alone.sentences[0].heads.count(-1) == 1
    assert kept.sentences[0].tags == ("X",) * 6
    assert kept.layers == {"tags", "dependencies"}
