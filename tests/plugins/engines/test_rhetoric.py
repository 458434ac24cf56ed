"""Clauses and rhetorical trees from raw text, and the models that stand on them."""

from itertools import combinations, product

import numpy as np
import pytest

import coherence_eval
from coherence_eval import Log
from coherence_eval.models.afresh import Afresh
from coherence_eval_plugins.components.annotators.rhetoric import ClauseSplitter, RstParser
from coherence_eval_plugins.engines.rhetoric.trees import FAR, attach_in_turn, best_tree
from tests.builders import (
    ROOT,
    accuracies,
    measures,
    random_orders,
    raw_text,
    spec,
    words_in,
    write,
)

pytestmark = pytest.mark.usefixtures("spacy_model")

TEXT = (
    "The ferry stayed in port because the wind was too strong. However, the fishing boats went "
    "out. If the crews stay at home, they earn nothing. The captain said that nobody was hurt."
)


def split(document, **options):
    (done,) = ClauseSplitter(**options).annotate([document], Log())
    return done


def parse(document, **options):
    (done,) = RstParser(**options).annotate([split(document)], Log())
    return done


def clauses(document):
    return [words_in(document, each.spans) for each in document.layer("clauses")]


def links(document):
    return {
        words_in(document, [clause]): (relation, words_in(document, [head]))
        for relation, (clause, head) in document.layer("rst")
    }


def is_a_tree_without_crossings(heads):
    """The root is its own head, and no link may pass over it."""
    tops = list(heads)
    for _ in heads:
        tops = [heads[each] for each in tops]
    if len(set(tops)) > 1 or heads[tops[0]] != tops[0]:
        return False
    arcs = [sorted((own, -1 if own == head else head)) for own, head in enumerate(heads)]
    return not any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(arcs, 2))


def heads_of(document):
    places = {each.spans[0]: n for n, each in enumerate(document.layer("clauses"))}
    found = {places[clause]: places[head] for _, (clause, head) in document.layer("rst")}
    assert len(found) == len(document.layer("rst"))
    return [found.get(each, each) for each in places.values()]


def test_sentences_are_cut_where_clauses_start():
    assert clauses(split(raw_text(TEXT))) == [
        "The ferry stayed in port",
        "because the wind was too strong .",
        "However , the fishing boats went out .",
        "If the crews stay at home ,",
        "they earn nothing .",
        "The captain said",
        "that nobody was hurt .",
    ]


def test_clauses_lean_on_each_other_as_their_words_say():
    found = links(parse(raw_text(TEXT)))
    assert found["because the wind was too strong ."] == (
        "causal-cause",
        "The ferry stayed in port",
    )
    assert found["If the crews stay at home ,"] == ("contingency-condition", "they earn nothing .")
    assert found["The captain said"] == ("attribution-positive", "that nobody was hurt .")


@pytest.mark.parametrize(
    "content", ["Rain fell.", "Oh?", "Yes. No.", "we ran and " * 40 + "slept."]
)
def test_any_text_gets_one_tree(content):
    assert is_a_tree_without_crossings(heads_of(parse(raw_text(content))))


def test_a_text_without_a_sentence_gets_no_clause():
    assert heads_of(parse(raw_text("?"))) == []


def test_an_empty_text_has_no_clause_and_no_link():
    document = parse(raw_text(""))
    assert (document.layer("clauses"), document.layer("rst")) == ((), ())


def test_an_order_is_parsed_as_a_text_written_in_it():
    document = split(raw_text(f"{TEXT} {TEXT}"))
    orders = random_orders(len(document), seed=2, count=10)
    versions = Afresh((RstParser(),)).versions(document, orders)
    for order, version in zip(orders, versions, strict=True):
        written = parse(raw_text("\n\n".join(document.sentences[row].text for row in order)))
        assert written.layer("rst") == version.layer("rst")
        assert is_a_tree_without_crossings(heads_of(written))


@pytest.mark.parametrize("seed", range(10))
def test_the_best_tree_is_the_best_of_all(seed):
    scores = np.random.default_rng(seed).normal(size=(5, 5))
    every = filter(is_a_tree_without_crossings, product(range(5), repeat=5))
    best = max(every, key=lambda heads: scores[range(5), heads].sum())
    assert best_tree(scores.tolist()) == list(best)


@pytest.mark.parametrize("seed", range(30))
def test_sentences_attached_in_turn_make_a_tree(seed):
    chances = np.random.default_rng(seed).dirichlet([0.3] * (FAR + 1), size=1 + seed)
    assert is_a_tree_without_crossings([head for _, head in attach_in_turn(chances)])


def test_the_new_presets_run_on_raw_text_alone_and_together(cli):
    names = ("entity-grid-coreference", "lin2011-clauses", "feng2014")
    models = {name: {"preset": name} for name in names} | {"all": {"combine": list(names)}}
    source = spec(models=models, relations="reparsed", permutations=5, folds=3)
    results = coherence_eval.run(source)
    assert {each.protocol for each in results.scores} == {"reparsed"}
    assert min(accuracies(results).values()) > 0.55

    write("s.toml", "corpus.name = 'sample'\nmodels.m.preset = 'feng2014'\ntasks.shuffle = {}\n")
    cli("train", "s.toml", "--out", "m.zip")
    result = coherence_eval.score(
        "Rain fell. Rivers rose. Roads closed.", model="m.zip", explain=True
    )
    assert sum(link.share for link in result.links) == pytest.approx(result.score)


def test_the_shipped_splitter_and_parser_on_gum(cli, gum):
    results = [
        cli("test-parser", "gdtb", "--path", gum, "--annotator", name)
        for name in ("clause-splitter", "rst-parser")
    ]
    assert not any("trained on" in each.stderr for each in results)
    found = measures(results[0].stdout + results[1].stdout)
    assert found["clause starts within sentences, F1"] >= 82
    assert found["head"] >= found["head, always the clause before"] + 16
    assert found["head and relation"] >= 33


@pytest.mark.parametrize(
    ("name", "measure", "floor"),
    [("clause-splitter", "clause starts within sentences, F1", 80), ("rst-parser", "head", 55)],
)
def test_each_is_retrained_by_one_command(cli, gum, name, measure, floor):
    corpus = ("gdtb", "--path", gum, "--annotator", name, "--documents", "GUM_bio_[a-c]*")
    cli("train-parser", *corpus, "--out", "mine.zip")
    result = cli("test-parser", *corpus, "--weights", "mine.zip")
    assert "trained on" in result.stderr
    assert measures(result.stdout)[measure] > floor


def test_version_1_weights_split_and_parse_as_they_did():
    stored = ROOT / "tests" / "stored" / "annotator-v1"
    found = clauses(split(raw_text(TEXT), weights=stored / "clause-splitter.zip"))
    assert found[:2] == ["The ferry stayed in port", "because the wind was too strong ."]
    tree = links(parse(raw_text(TEXT), weights=stored / "rst-parser.zip"))
    assert tree[found[1]] == ("causal-cause", found[0])
    assert tree[found[2]] == ("context-background", found[0])
