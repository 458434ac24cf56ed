"""Every built-in keeps the contract, and each check catches a component that breaks it."""

import random
from dataclasses import replace

import numpy as np
import pytest

from coherence_eval import (
    Annotator,
    ConformanceError,
    Document,
    Entity,
    Extractor,
    Features,
    Featurizer,
    Mention,
    Perturbation,
    Ranker,
    Reader,
    RoleScheme,
    Score,
    Scorer,
    Task,
    check_component,
    conformance_checks,
)
from coherence_eval.catalog.catalog import PRESET, Catalog
from coherence_eval.conformance.material import sample_documents
from tests.corpora import OPTIONS

# These have tests of their own: one needs a server, one three large models, and one takes only the
# features of `probe-measures`.
APART = ("judge", "thorough", "probe-weights")
BUILT_IN = [e for e in Catalog.installed().offers() if e.kind != PRESET and e.name not in APART]


@pytest.mark.usefixtures("spacy_model")
@pytest.mark.parametrize("offer", BUILT_IN, ids=lambda offer: f"{offer.kind}-{offer.name}")
def test_a_built_in_passes(offer):
    documents = in_pairs() if offer.name == "preferences" else None
    options = dict if offer.kind == "roles" else OPTIONS.get(offer.name, dict)  # `rst` is both.
    check_component(offer.value(**options()), documents)


def in_pairs():
    return [
        replace(
            each,
            source=str(number // 2),
            fields={"pair": str(number // 2), "side": ("better", "worse")[number % 2]},
        )
        for number, each in enumerate(sample_documents(Catalog.installed()))
    ]


def faulty(base, method, function, **attributes):
    body = {"name": "faulty", method: lambda _, *given: function(*given), **attributes}
    return type("Faulty", (base,), body)()


def first_words(document, end=1):
    return [Entity(s.words[0], (Mention(i, 0, end, 0),)) for i, s in enumerate(document.sentences)]


def renaming(document):
    object.__setattr__(document, "genre", "mine")
    return []


def sorting(grid, orders):
    grid.frequencies.sort()
    return Features((), np.zeros((len(orders), 0)))


def numbering(documents, log):
    for own in documents:
        typed = (replace(s, types=(str(i),) * len(s.words)) for i, s in enumerate(own.sentences))
        yield replace(own, sentences=tuple(typed))


class FirstRowWins:
    def score(self, item):
        return -np.arange(len(item.values), dtype=float)


def by_chance(experiment):
    yield Score(task=experiment.key, model="model", metric="m", value=random.random(), n=1)


BREAKERS = [
    (
        "repeatable-output",
        faulty(Extractor, "extract", lambda d: [Entity(str(random.random()), ())]),
    ),
    ("repeatable-output", faulty(Task, "run", by_chance)),
    ("untouched-input", faulty(Extractor, "extract", renaming)),
    ("untouched-input", faulty(Featurizer, "featurize", sorting)),
    ("valid-spans", faulty(Extractor, "extract", lambda d: first_words(d, end=99))),
    ("valid-spans", faulty(Reader, "read", lambda _: [Document("same", ())] * 2)),
    ("valid-spans", faulty(Perturbation, "damage", lambda d, *_: d.sentences[::-1])),
    ("valid-spans", faulty(Scorer, "score", lambda *_: np.zeros(1))),
    ("empty-documents", faulty(Scorer, "score", lambda d, o: np.full(len(o), 1 / len(d)))),
    ("no-stored-order", faulty(Extractor, "extract", lambda d: first_words(d)[:2])),
    (
        "no-stored-order",
        faulty(RoleScheme, "assign", lambda _, own: [frozenset({str(m[0])}) for m in own]),
    ),
    ("no-stored-order", faulty(Scorer, "score", lambda _, o: (np.diff(o) == 1).sum(axis=1))),
    ("no-stored-order", faulty(Ranker, "fit", lambda _: FirstRowWins())),
    ("no-stored-order", faulty(Annotator, "annotate", numbering, provides={"named-entities"})),
]


@pytest.mark.parametrize(
    ("name", "component"), BREAKERS, ids=lambda each: getattr(each, "kind", each)
)
def test_each_check_fails_on_a_component_that_breaks_it(name, component):
    (check,) = (each for each in conformance_checks(component) if each.name == name)
    with pytest.raises(ConformanceError, match=f"'faulty' fails the check {name}: "):
        check()


def test_only_the_broken_promise_is_named():
    with pytest.raises(AssertionError) as caught:
        check_component(faulty(Extractor, "extract", lambda d: first_words(d)[:2]))
    assert str(caught.value).count("fails the check") == 1
