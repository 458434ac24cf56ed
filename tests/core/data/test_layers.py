"""A plugin's own layers: how they move, where they come from, and how faults are named."""

import json
from dataclasses import replace

import numpy as np
import pytest

from coherence_eval import (
    PARAGRAPHS,
    Annotator,
    ColumnLayer,
    Document,
    Log,
    Mark,
    MarkLayer,
    PluginError,
    Scorer,
    Span,
    SpecError,
    run,
)
from coherence_eval.data.digests import content_hash, digest_of
from coherence_eval.running.windows import cut_windows
from coherence_eval.work.storing import dump_layers, load_layers
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from tests.builders import conllu, nouns, read, spec, write

SIZES = ColumnLayer("sizes", depends_on_order=False)
LINKS = MarkLayer("links")
TOPICS = MarkLayer("topics", trims=True)


def whole(row):
    return Span(row, 0, 2)


def layered():
    document = nouns(*(f"{'a' * n} b" for n in range(1, 9)))
    return (
        document.with_layer(SIZES, ([len(word) for word in s.words] for s in document.sentences))
        .with_layer(LINKS, [Mark("back", (whole(row + 1), whole(row))) for row in range(7)])
        .with_layer(TOPICS, [Mark("all", tuple(map(whole, range(8))))])
        .with_layer(PARAGRAPHS, [Mark("paragraph", tuple(map(whole, range(8))))])
    )


def test_layers_travel_with_their_sentences_and_paragraphs_do_not():
    moved = layered().select([2, 1, 7])
    assert moved.layer("sizes") == ((3, 1), (2, 1), (8, 1))
    assert moved.layer("links") == (Mark("back", (whole(0), whole(1))),)
    assert moved.layer("topics") == (Mark("all", (whole(1), whole(0), whole(2))),)
    assert moved.layers == {"tags", "sizes", "links", "topics"}
    assert layered().select([1, 2]).layer("paragraphs")[0].spans == (whole(0), whole(1))
    assert layered().rewritten(moved.sentences).layers == set()


def test_the_list_of_marks_does_not_tell_the_stored_order():
    order = [5, 2, 7, 0, 3, 6, 1, 4]
    starts = [mark.spans[0].sentence for mark in layered().select(order).layer("links")]
    assert starts == sorted(starts)


def test_windows_cut_each_layer_and_count_what_is_lost():
    log = Log()
    windows = list(cut_windows([layered()], 4, log))
    assert [replace(each, id="text") for each in windows] == [
        layered().select(range(start, start + 4)) for start in (0, 4)
    ]
    assert [str(each) for each in log.skipped] == ["1 links mark: a part lies outside the window"]


def test_layers_are_hashed_and_stored():
    document, bare = layered(), layered().without({"sizes", "links", "topics", "paragraphs"})
    changed = document.with_layer(SIZES, [(0, 0)] * 8)
    for key in (digest_of, lambda each: content_hash([each])):
        assert len({key(document), key(changed), key(bare)}) == 3
    odd = document.with_layer(SIZES, [(True, None), (1, 1.0), ("1", "é")] + [(0, 0)] * 5)
    known = {each.name: each for each in (SIZES, LINKS, TOPICS, PARAGRAPHS)}
    back = load_layers(json.loads(json.dumps(dump_layers(odd, bare, known))), bare, known)
    assert repr(back.open_layers[SIZES]) == repr(odd.open_layers[SIZES])
    assert back == odd
    assert type(back.layer("links")[0].spans[0]) is Span


def test_a_changed_rating_changes_the_hash():
    hashes = {content_hash([nouns("a", "b", fields={"coherence": each})]) for each in (1, 2)}
    assert len(hashes) == 2


@pytest.mark.parametrize(
    ("layer", "items", "words"),
    [
        (SIZES, [(1, 2)], "a value for each word"),
        (SIZES, [([1], 2)] * 8, "no list"),
        (LINKS, [Mark("far", (Span(8, 0, 1),))], "outside its sentence"),
        (LINKS, [Mark("empty", ())], "and a span"),
    ],
)
def test_values_that_do_not_fit_are_refused(layer, items, words):
    with pytest.raises(ValueError, match=words):
        layered().with_layer(layer, items)


def test_conllu_gives_its_other_columns_and_paragraphs():
    text = conllu("Dogs bark", "Cats nap", "Rain fell")
    text = text.replace("Dogs\t_\tNOUN\t_\t_", "Dogs\tdog\tNOUN\tNNS\tNumber=Plur")
    text = "# newpar\n" + text.replace("1\tRain", "# newpar id = 2\n1\tRain")
    (document,), _ = read(ConlluReader(path=write("a.conllu", text)))
    first = [document.layer(name)[0][0] for name in ("lemmas", "xpos", "feats")]
    assert first == ["dog", "NNS", "Number=Plur"]
    assert [len(each.spans) for each in document.layer("paragraphs")] == [2, 1]
    assert not document.layers & {"deps", "misc"}


def scorer(needs=(), optional=(), score=lambda document: 0.0):
    class Reading(Scorer):
        name = "reading"
        depends_on_order = False

        def score(self, document, orders):
            return np.full(len(orders), score(document))

    Reading.needs, Reading.optional_layers = frozenset(needs), frozenset(optional)
    return Reading


def annotator(change, provides="sizes"):
    class Sizer(Annotator):
        name = "sizer"
        depends_on_order = False

        def annotate(self, documents, log):
            for each in documents:
                yield change(each.with_layer(SIZES, ([0] * len(s.words) for s in each.sentences)))

    Sizer.provides = frozenset({provides})
    return Sizer


def run_with(*components, annotators=(), corpus=None, **given):
    source = spec(corpus, {"m": {"scorer": "reading"}}, permutations=1, folds=2)
    source["annotators"] = {name: {} for name in annotators}
    return run(source, components=[SIZES, *components], **given)


def test_spacy_gives_the_lemmas_that_a_corpus_lacks(spacy_model):
    seen = []
    reading = scorer({"lemmas"}, score=lambda each: seen.append(each.layer("lemmas")[0]) or 0)
    run_with(reading, documents=["The mice ran. So did we.", "A dog sat. It slept."])
    assert ("the", "mouse", "run", ".") in seen


def test_no_model_sees_paragraphs_where_sentences_move():
    seen = set()
    reading = scorer(optional={"paragraphs"}, score=lambda each: seen.update(each.layers) or 0)
    documents = [
        replace(layered(), id=name, source=name, fields={"coherence": n})
        for n, name in enumerate("abc")
    ]
    given = {"documents": documents, "components": [reading, SIZES, LINKS, TOPICS]}
    models = {"m": {"scorer": "reading"}}
    run({"models": models, "tasks": {"shuffle": {"folds": 2}}}, **given)
    assert seen == {"tags"}
    run({"models": models, "tasks": {"ratings": {}}}, **given)
    assert seen == {"tags", "paragraphs"}
    with pytest.raises(SpecError, match="needs paragraphs, which would tell the original order"):
        run_with(scorer({"paragraphs"}), documents=documents)


def test_an_unknown_layer_is_a_fault_of_the_spec(install_plugin, cli):
    code = """
class Trees(Annotator):
    name = "trees"
    provides = {"relatons"}
    def annotate(self, documents, log): return documents
class Reads(Scorer):
    name = "reads"
    needs = {"lemas"}
    def score(self, document, orders): return [0] * len(orders)
coh_eval_components = hookimpl(lambda: [Trees, Reads])
"""
    install_plugin("acme", code)
    text = """corpus.name = "sample"
annotators.trees = {}
models.a.scorer = "reads"
models.b = { preset = "entity-grid", rows = "paragraph" }
tasks.shuffle = {}"""
    error = cli("check", write("spec.toml", text), status=2).stderr
    assert "annotators.trees: it provides relatons, but there is no layer" in error
    assert "models.a.scorer: 'reads' needs lemas, but there is no layer 'lemas'" in error
    assert all(f"did you mean {each!r}" in error for each in ("relations", "lemmas", "paragraphs"))


def retagged(document):
    tagged = (replace(each, tags=("X",) * len(each.words)) for each in document.sentences)
    return replace(document, sentences=tuple(tagged))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda each: each.without({"tags"}), "drops the layer 'tags'"),
        (lambda each: each.without({"relations"}), "drops the layer 'relations'"),
        (lambda each: replace(each, relations=each.relations[1:]), "changes the layer 'relations'"),
        (retagged, "changes the layer 'tags'"),
        (lambda each: replace(each, open_layers={SIZES: ()}), "a value for each word"),
    ],
)
def test_an_annotator_that_harms_a_layer_is_named(change, words):
    with pytest.raises(PluginError, match=f"the annotator 'sizer' .*{words}"):
        run_with(scorer({"sizes"}), annotator(change), annotators=["sizer"])


def test_an_annotator_that_builds_documents_anew_loses_no_other_plugins_layer():
    def anew(each):
        return Document(each.id, each.sentences, relations=each.relations).with_layer(
            SIZES, each.layer("sizes")
        )

    reading = scorer({"sizes", "lemmas"}, score=lambda each: len(each.layer("lemmas")))
    results = run_with(reading, annotator(anew), annotators=["sizer"])
    assert "'sizer' drops layers that it is given (lemmas)" in results.warnings[0]


def test_what_an_annotator_puts_into_fields_is_there_on_the_second_run(install_plugin):
    code = """
from dataclasses import replace
class Noting(Annotator):
    name = "noting"
    provides = {"named-entities"}
    def annotate(self, documents, log):
        for each in documents:
            typed = (replace(s, types=("",) * len(s.words)) for s in each.sentences)
            yield replace(each, sentences=tuple(typed), fields={"note": 1})
class Reads(Scorer):
    name = "reads"
    needs = {"named-entities"}
    def score(self, document, orders): return [document.fields["note"]] * len(orders)
coh_eval_components = hookimpl(lambda: [Noting, Reads])
"""
    install_plugin("acme", code)
    source = spec(models={"m": {"scorer": "reads"}}, permutations=1) | {
        "annotators": {"noting": {}}
    }
    for seed in (0, 1):
        assert run(source | {"seed": seed}).outcomes[0].scores == [1, 1]


def test_an_annotator_that_the_corpus_makes_needless_points_to_ignore():
    results = run_with(scorer({"tags"}), annotators=["spacy"])
    assert 'set ignore = ["dependencies", "tags"] under [corpus]' in results.warnings[0]


def test_a_nan_names_its_scorer_and_not_the_ranker_after_it():
    source = spec(models={"m": {"combine": [{"scorer": "reading"}, {"scorer": "length"}]}})
    with pytest.raises(PluginError, match=r"the scorer 'reading' gave .* not a finite number"):
        run(source, components=[scorer(score=lambda _: np.nan)])
