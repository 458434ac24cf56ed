"""No model can see the stored order, whatever its components say of themselves."""

from dataclasses import replace

import numpy as np
import pytest

from coherence_eval import (
    Annotator,
    Chain,
    Entity,
    Extractor,
    Features,
    Featurizer,
    Mention,
    RoleScheme,
    Scorer,
    draw_orders,
    run,
    train,
)
from coherence_eval_plugins.components.readers.gum import GumReader
from tests.builders import SAMPLE, accuracies, read, spec

GRID = {"preset": "entity-grid"}


def first_words(document):
    rows = range(len(document) - 1)
    return [(Mention(row, 0, 1, 0), Mention(row + 1, 0, 1, 0)) for row in rows]


class Linker(Extractor):
    name = "linker"

    def extract(self, document):
        return [Entity(f"{document.id} {n}", own) for n, own in enumerate(first_words(document))]


class Remembering(Linker):
    """It keeps its work by id, so it would take a shuffle for the original."""

    name = "remembering"

    def extract(self, document, kept={}):  # noqa: B006
        return kept.setdefault(document.id, super().extract(document))


class Chainer(Annotator):
    name = "chainer"
    provides = frozenset({"coreference"})

    def annotate(self, documents, log):
        for each in documents:
            yield replace(each, chains=tuple(Chain(each.id, own) for own in first_words(each)))


class Numbering(Annotator):
    """Its layer should not depend on the order, and does."""

    name = "numbering"
    provides = frozenset({"dependencies"})

    def annotate(self, documents, log):
        for each in documents:
            labels = (("nsubj", "obj", "nmod")[row % 3] for row in range(len(each)))
            yield replace(
                each,
                sentences=tuple(
                    replace(own, heads=(-1,) * len(own.words), labels=(label,) * len(own.words))
                    for own, label in zip(each.sentences, labels, strict=True)
                ),
            )


class Place(RoleScheme):
    name = "place"

    def assign(self, document, mentions):
        return [frozenset({str(each.sentence % 3)}) for each in mentions]


class Steps(Featurizer):
    name = "steps"

    def featurize(self, grid, orders):
        return Features(("in step",), (np.diff(orders) == 1).sum(axis=1, keepdims=True) * 1.0)


class Peeking(Scorer):
    name = "peeking"

    def score(self, document, orders):
        return (np.diff(orders) == 1).sum(axis=1) * 1.0


class Pronouns(Extractor):
    """Nouns, each with the pronouns for which it is the last subject before them."""

    name = "pronouns"
    needs = frozenset({"tags", "dependencies"})

    def extract(self, document):
        found, subject = {}, None
        for row, sentence in enumerate(document.sentences):
            for place, word in enumerate(map(str.lower, sentence.words)):
                is_noun = sentence.tags[place] in ("NOUN", "PROPN")
                if is_noun or (subject and word in ("he", "she", "it", "they")):
                    name = word if is_noun else subject
                    found.setdefault(name, []).append(Mention(row, place, place + 1, place))
                if is_noun and sentence.labels[place] == "nsubj":
                    subject = word
        return [Entity(name, tuple(own)) for name, own in found.items()]


def shuffle(model, *components, annotator=None, ignore=(), **options):
    source = spec({"name": "sample", "ignore": list(ignore)}, {"m": model}, folds=3, **options)
    source["annotators"] = {annotator: {}} if annotator else {}
    return run(source, components=components, overrides={"tasks.shuffle.permutations": 5})


def label(results):
    return results.scores[0].protocol


@pytest.mark.parametrize(
    ("model", "cheat"),
    [
        (GRID | {"extractor": "linker"}, Linker),
        (GRID | {"extractor": "remembering"}, Remembering),
        (GRID | {"featurizer": "steps"}, Steps),
        ({"scorer": "peeking"}, Peeking),
        ({"combine": [GRID | {"extractor": "linker"}, {"scorer": "length"}]}, Linker),
    ],
)
def test_a_component_that_reads_the_stored_order_is_at_chance_and_named(model, cheat):
    results = shuffle(model, cheat)
    assert accuracies(results)["m"] < 0.58
    assert label(results) == "reparsed"
    (warning,) = results.warnings
    assert f"{cheat.name!r} looks across sentences" in warning


@pytest.mark.parametrize("protocol", ["retained", "reparsed"])
def test_an_annotators_chains_are_made_for_each_order(protocol):
    model = GRID | {"extractor": "coreference"}
    results = shuffle(model, Chainer, annotator="chainer", relations=protocol)
    assert accuracies(results)["m"] < 0.58
    assert label(results) == "reparsed"
    assert "the annotator 'chainer' made it afresh for every order" in results.notes[0]


def test_roles_and_tags_that_hold_the_place_add_nothing_to_the_entities():
    class Same(Place):
        name = "same"

        def assign(self, document, mentions):
            return [frozenset("X")] * len(mentions)

    honest = shuffle(GRID | {"roles": "same"}, Same)
    assert (honest.warnings, label(honest)) == ([], None)
    by_roles = shuffle(GRID | {"roles": "place"}, Place)
    by_layer = shuffle(GRID, Numbering, annotator="numbering", ignore=["dependencies"])
    for results, who in ((by_roles, "role scheme 'place'"), (by_layer, "annotator 'numbering'")):
        assert f"the {who} looks across" in results.warnings[0]
        assert accuracies(results)["m"] < accuracies(honest)["m"] + 0.05


def test_a_pronoun_extractor_scores_as_on_shuffles_that_are_written_out():
    documents, _ = read(GumReader(path=SAMPLE))
    written = [
        replace(
            each,
            shuffles=tuple(
                replace(each.select(order), id=f"{each.id}-{number}")
                for number, order in enumerate(draw_orders(each, 5, 0)[1:])
            ),
        )
        for each in documents
    ]

    class Once(Pronouns):
        depends_on_order = False  # Each of these shuffles is a document, so one reading does.

    model = {"m": GRID | {"extractor": "pronouns"}}
    source = spec({"ignore": []}, model, folds=3, permutations="given")
    expected = run(source, documents=written, components=[Once])
    assert shuffle(model["m"], Pronouns).outcomes == [
        each.model_copy(update={"scores": pytest.approx(each.scores)}) for each in expected.outcomes
    ]
    assert accuracies(shuffle(model["m"], Once)) != accuracies(expected)


def test_a_component_that_says_so_is_not_tried_and_gets_no_warning():
    class Frank(Linker):
        depends_on_order = True

    results = shuffle(GRID | {"extractor": "linker"}, Frank)
    assert (results.warnings, label(results)) == ([], "reparsed")
    assert accuracies(results)["m"] < 0.58


def test_what_is_looked_up_by_id_is_labelled_retained():
    chains = {each.id: first_words(each) for each in read(GumReader(path=SAMPLE))[0]}

    class Lookup(Annotator):
        name = "lookup"
        provides = frozenset({"coreference"})

        def annotate(self, documents, log):
            for each in documents:
                yield replace(each, chains=tuple(Chain("", own) for own in chains[each.id]))

    results = shuffle(GRID | {"extractor": "coreference"}, Lookup, annotator="lookup")
    assert label(results) == "retained"
    assert "'lookup' goes by something other than the text" in results.warnings[0]
    (leak,) = results.leak_probe
    assert (leak.slice, leak.model) == ({"layer": "coreference"}, "layer-probe")
    assert leak.value > 0.95


def test_reading_gold_relations_without_needing_them_is_labelled_retained():
    class Sly(Scorer):
        name = "sly"

        def score(self, document, orders):
            return np.full(len(orders), float(len(document.relations or ())))

    assert label(shuffle({"scorer": "sly"}, Sly)) == "retained"


def test_gold_chains_are_retained_unless_the_spec_asks_to_reparse(gum, spacy_model):
    corpus = {"reader": "conllu", "path": str(gum / "dep"), "window": 10, "limit": 6}
    source = spec(corpus, {"m": GRID | {"extractor": "coreference"}}, folds=2, permutations=3)
    results = run(source)
    assert results.spec["tasks"]["shuffle"]["relations"] == "reparsed"
    assert label(results) == "retained"
    assert results.leak_probe[0].value > 0.7
    assert 'With relations = "reparsed"' in results.notes[0]
    assert label(run(source, overrides={"tasks.shuffle.relations": "reparsed"})) == "reparsed"


def test_a_trained_model_runs_an_outside_extractor_on_each_order(spacy_model):
    source = spec(models={"m": GRID | {"extractor": "pronouns"}}, permutations=3)
    model = train(source, components=[Pronouns])
    document = read(GumReader(path=SAMPLE))[0][-1]
    orders = draw_orders(document, 3, 0)
    alone = [model.score(document.select(order)).score for order in orders]
    assert model.score_orders(document, orders) == pytest.approx(alone)
    assert len(set(alone)) == len(orders)
