"""Coreference from raw text, and the models that stand on it."""

from dataclasses import replace

import pytest

import coherence_eval
from coherence_eval import Chain, Log, Mention
from coherence_eval.models.afresh import Afresh
from coherence_eval_plugins.commands.measures import chains
from coherence_eval_plugins.components.annotators.coreference_resolver import CoreferenceResolver
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator
from coherence_eval_plugins.components.extractors.coreference import Coreference
from coherence_eval_plugins.engines.coreference import resolver
from tests.builders import (
    ROOT,
    accuracies,
    measures,
    nouns,
    random_orders,
    raw_text,
    spec,
    words_in,
    write,
)

pytestmark = pytest.mark.usefixtures("spacy_model")

TEXT = (
    "Anna Holt bought an old mill in May. She had saved for years. The mill needed a new roof. "
    "Two builders came to see it. They gave her a price."
)


def resolve(document, **options):
    (resolved,) = CoreferenceResolver(**options).annotate([document], Log())
    return resolved


def spelt(document):
    return [[words_in(document, [m[:3]]) for m in each.mentions] for each in document.chains]


def test_pronouns_and_nouns_join_what_they_stand_for():
    found = spelt(resolve(raw_text(TEXT)))
    assert ["Anna Holt", "She", "her"] in found
    assert ["Two builders", "They"] in found
    assert ["an old mill", "The mill"] in [each[:2] for each in found]


def test_with_pronouns_only_no_noun_refers_back():
    found = spelt(resolve(raw_text(TEXT), pronouns_only=True))
    assert ["Anna Holt", "She", "her"] in found
    assert {word for each in found for word in each[1:]} == {"She", "her", "it", "They"}


@pytest.mark.parametrize("content", ["", "Yes.", "Run! Hide!", "Rain fell on roofs.", "... ?"])
def test_a_text_with_little_to_resolve_has_no_link(content):
    assert all(len(each) == 1 for each in spelt(resolve(raw_text(content))))


def test_an_order_is_resolved_as_a_text_written_in_it():
    document = raw_text(TEXT + " She had saved for years.")
    orders = random_orders(len(document), seed=3, count=12)
    versions = Afresh((CoreferenceResolver(),)).versions(document, orders)
    for order, version in zip(orders, versions, strict=True):
        written = raw_text("\n\n".join(document.sentences[row].text for row in order))
        assert resolve(written).chains == version.chains
    assert len({frozenset(map(frozenset, spelt(each))) for each in versions}) > 1


def test_each_sentence_and_each_pair_of_mentions_is_worked_on_once(monkeypatch):
    spotted, pairs = [], []

    def spot(notes, network, original=resolver.spot):
        spotted.append(notes.text)
        return original(notes, network)

    def pair_features(*arguments, original=resolver.pair_features):
        pairs.extend(zip(*arguments[-2:], strict=True))
        return original(*arguments)

    monkeypatch.setattr(resolver, "spot", spot)
    monkeypatch.setattr(resolver, "pair_features", pair_features)
    document = raw_text("Di rang Ed twice. He slept on. Flo woke him. They left the house.")
    Afresh((CoreferenceResolver(),)).versions(document, random_orders(4, 0, count=40))
    assert len(spotted) == 4
    assert len(pairs) == len(set(pairs)) > 20


def test_a_name_is_found_again_far_beyond_the_nearest_mentions():
    between = " ".join(f"Farmer {n} sold {n} goats at market {n}." for n in range(40))
    found = spelt(resolve(raw_text(f"Anna Holt arrived. {between} Anna Holt left.")))
    assert ["Anna Holt", "Anna Holt"] in found


def test_chains_join_stems():
    (document,) = SpacyAnnotator().annotate([resolve(raw_text(TEXT))], Log())

    def rows(stems):
        found = Coreference(stems=stems).extract(document)
        return {name: [m.sentence for m in mentions] for name, mentions in found}

    assert rows("nouns")["holt"] == [0, 1, 4]
    assert rows("nouns")["anna"] == [0]
    assert rows("content").keys() - rows("nouns").keys() >= {"bought", "old"}
    assert rows("none")["Anna Holt"] == [0, 1, 4]


def test_a_model_trained_on_gold_chains_scores_raw_text_and_follows_pronouns(cli, gum, caplog):
    write(
        "spec.toml",
        f"corpus = {{ name = 'gdtb', path = '{gum}', window = 20, limit = 12 }}\n"
        "models.chains.preset = 'entity-grid-coreference'\n"
        "tasks.shuffle.permutations = 3\n",
    )
    cli("train", "spec.toml", "--out", "chains.zip")
    result = coherence_eval.score(TEXT, model="chains.zip", explain=True)
    assert "trained on retained annotation" in caplog.text
    assert result.links[0].entities == ["She"]
    assert sum(link.share for link in result.links) == pytest.approx(result.score)


def test_a_corpus_without_chains_gets_them_afresh_in_each_order():
    models = {"chains": {"preset": "entity-grid-coreference"}}
    results = coherence_eval.run(spec(models=models, relations="reparsed", permutations=5, folds=3))
    assert {each.protocol for each in results.scores} == {"reparsed"}
    assert 0.55 < accuracies(results)["chains"] < 1


def test_the_metrics_give_the_figures_of_the_reference_scorers_example():
    """Pradhan et al. (2014) work out each recall and precision for these chains."""
    key, response = [set("abc"), set("defg")], [set("ab"), set("cd"), set("fghi")]
    published = [(2 / 5, 2 / 5), (35 / 84, 1 / 2), (13 / 20, 13 / 30)]
    expected = [2 * recall * precision / (recall + precision) for recall, precision in published]
    assert chains.f1_scores([(key, response)]) == pytest.approx(expected)


def test_a_mention_is_matched_by_its_head_and_singletons_do_not_count():
    first, second = nouns("the old mill stood", "it fell").sentences
    trees = [
        replace(first, heads=(2, 2, 3, -1), labels=("det", "amod", "nsubj", "root")),
        replace(second, heads=(1, -1), labels=("nsubj", "root")),
    ]

    def chain(*spans):
        return Chain("", tuple(Mention(*each, -1) for each in spans))

    def score(*found):
        gold = [chain((0, 0, 3), (1, 0, 1)), chain((0, 3, 4))]
        return chains.f1_scores([chains.matched(gold, found, trees)])

    assert score(chain((0, 2, 3), (1, 0, 1)), chain((1, 1, 2))) == [1, 1, 1]
    assert score(chain((0, 0, 2), (1, 0, 1))) == [0, 0.25, 0.5]


def test_the_shipped_resolver_on_gum(cli, gum):
    result = cli("test-parser", "gdtb", "--path", gum, "--annotator", "coreference-resolver")
    found = measures(result.stdout)
    assert "trained on" not in result.stderr
    assert found["CoNLL F1"] >= max(60, found["CoNLL F1, by heads and nearest pronouns"] + 8)


def test_it_is_retrained_on_any_corpus_with_chains(cli, litbank):
    corpus = ("conll2012", "--path", litbank, "--annotator", "coreference-resolver")
    cli("train-parser", *corpus, "--documents", "*bleak*", "--out", "mine.zip")
    seen, unseen = (
        cli("test-parser", *corpus, "--documents", name, "--weights", "mine.zip")
        for name in ("*bleak*", "*persuasion*")
    )
    assert "trained on" in seen.stderr
    assert "trained on" not in unseen.stderr
    assert measures(unseen.stdout)["CoNLL F1"] > 20


def test_version_1_weights_resolve_as_they_did():
    stored = ROOT / "tests" / "stored" / "annotator-v1" / "coreference-resolver.zip"
    text = raw_text("The crane fell on the mosque. The crane was old, and it killed many people.")
    found = spelt(resolve(text, weights=stored))
    assert found == [["The crane", "The crane"], ["the mosque"], ["it"], ["many people"]]
