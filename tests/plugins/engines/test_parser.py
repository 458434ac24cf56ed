"""The discourse parser, its commands, and the reparsed protocol."""

import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval import Document, Log, ModelError, Relation, Span
from coherence_eval.models.afresh import Afresh
from coherence_eval_plugins.commands.measures.relations import compare
from coherence_eval_plugins.components.annotators.discourse_parser import DiscourseParser
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.components.readers.pdtb3 import Pdtb3Reader
from coherence_eval_plugins.engines.annotating import notes
from coherence_eval_plugins.engines.cohesion import model as cohesion
from tests.builders import (
    ROOT,
    SAMPLE,
    SPECS,
    accuracies,
    measures,
    nouns,
    random_orders,
    raw_text,
    read,
    spec,
    words_in,
    write,
)

pytestmark = pytest.mark.usefixtures("spacy_model")

TEXT = (
    "The ferry stayed in port because the wind was too strong. However, the fishing boats\n"
    "went out.\n\nTheir crews were “used to it”, and they needed the money. Nobody was hurt."
)


def parse(document, **options):
    (parsed,) = DiscourseParser(**options).annotate([document], Log())
    return parsed


def text(content=TEXT):
    return raw_text(content)


def test_connectives_within_and_across_sentences():
    document = parse(text())
    found = {words_in(document, each.connective): each for each in document.relations}
    because, however = found["because"], found["However"]
    assert because.senses == ("Contingency.Cause",)
    assert words_in(document, because.arg1) == "The ferry stayed in port"
    assert words_in(document, because.arg2) == "the wind was too strong"
    assert however.senses[0].startswith("Comparison")
    assert (however.arg1[0].sentence, however.arg2[0].sentence) == (0, 1)


def test_no_gold_layer_reaches_the_parser():
    gold = read(GumReader(path=SAMPLE))[0][0].without({"relations"})
    assert parse(gold).relations == parse(gold.without({"tags", "dependencies"})).relations


def test_a_paragraph_break_parts_two_sentences_unless_it_is_not_to_be_read():
    first = "The mill closed in May. Its roof had fallen in."
    second = "Nobody could pay for the repairs. The owner left."
    whole, parted = text(f"{first} {second}"), text(f"{first}\n\n{second}")
    assert parse(whole, fill_gaps=False).relations_between()[1]
    assert not parse(parted, fill_gaps=False).relations_between()[1]
    for options in ({"paragraphs": False}, {"edition": 1}):
        assert parse(whole, **options).relations == parse(parted, **options).relations


def test_no_order_of_a_shuffle_is_parsed_with_paragraphs():
    contents = [
        " ".join(s.text for s in each.sentences) for each in read(GumReader(path=SAMPLE))[0]
    ]
    source = spec(models={"m": {"preset": "lin2011"}}, permutations=3)
    del source["corpus"]
    whole, parted = (
        coherence_eval.run(source, documents=[each.replace(". The", gap) for each in contents])
        for gap in (". The", ".\n\nThe")
    )
    assert whole.scores == parted.scores


@pytest.mark.parametrize("edition", [1, 2])
def test_an_order_is_parsed_as_a_text_written_in_it(edition):
    document = text().without({"paragraphs"})
    orders = random_orders(len(document), seed=1)
    versions = Afresh((DiscourseParser(edition=edition),)).versions(document, orders)
    for order, parsed in zip(orders, versions, strict=True):
        notes._KEPT.clear()
        written = text("\n\n".join(document.sentences[row].text for row in order))
        assert parse(written, edition=edition, paragraphs=False).relations == parsed.relations


def test_each_sentence_and_each_pair_is_worked_on_once(monkeypatch):
    calls = Counter()
    for module, name in ((notes, "Tree"), (cohesion, "pair_names")):
        original = getattr(module, name)

        def counted(*arguments, name=name, original=original):
            calls[name] += 1
            return original(*arguments)

        monkeypatch.setattr(module, name, counted)
    document = text("Ann rang twice. Bo slept on. Cy woke him. They left at six.")
    for seed in (0, 1):
        orders = random_orders(4, seed, count=60)
        Afresh((DiscourseParser(),)).versions(document.without({"paragraphs"}), orders)
    assert calls == {"Tree": 4, "pair_names": 12}


def test_gaps_are_filled_only_on_request():
    document = text("Copper prices fell in May. My aunt keeps bees.\nGlaciers move slowly.")
    assert all(parse(document).relations_between())
    assert not all(parse(document, fill_gaps=False).relations_between())


@pytest.mark.parametrize("flags", [[], ["--fill-gaps"]])
def test_what_parse_writes_reads_back_unchanged(cli, flags):
    contents = {"mine": TEXT, "empty": ""}
    for each in read(GumReader(path=SAMPLE))[0][::6]:
        contents[each.id] = " ".join(sentence.text for sentence in each.sentences)
    for name, content in contents.items():
        write(f"texts/{name}.txt", content.replace("\n", "\r\n"))
    cli("parse", "texts", "--out", "parsed", *flags)
    documents, skipped = read(Pdtb3Reader(path="parsed"))
    assert not skipped
    assert {each.id for each in documents} == contents.keys()
    for document in documents:
        expected = parse(text(contents[document.id]), fill_gaps=bool(flags))
        assert [s.words for s in document.sentences] == [s.words for s in expected.sentences]
        assert document.relations == expected.relations


def test_an_id_cannot_lead_out_of_the_folder_or_replace_another(cli):
    write("t.csv", "id,text\n../../up,It rained. We left.\n")
    cli("parse", "t.csv", "--id-field", "id", "--out", "out")
    assert [each.name for each in Path("out/raw").iterdir()] == ["_.._up.txt"]
    write("t.csv", "id,text\na/b,It rained.\na:b,We left.\n")
    assert "both" in cli("parse", "t.csv", "--id-field", "id", "--out", "out", status=2).stderr


def test_the_measures_count_each_kind_of_error():
    def relation(row, sense, word=None):
        connective = () if word is None else (Span(row, word, word + 1),)
        return Relation(
            type="Explicit" if connective else "Implicit",
            senses=(sense,),
            arg1=(Span(row - 1, 0, 2),),
            arg2=(Span(row, 0, 2),),
            connective=connective,
        )

    base: Document = nouns(*["a b"] * 5)
    gold = [relation(1, "Temporal.Synchronous", 0), relation(2, "Expansion", 0)]
    found = [relation(1, "Temporal.Asynchronous", 0), relation(3, "Expansion")]
    both = ([replace(base, relations=tuple(each))] for each in (gold, found))
    values = {name: value for name, value, _ in compare(*both)}
    assert (values["connective precision"], values["connective recall"]) == (1, 0.5)
    assert values["connective F1"] == pytest.approx(2 / 3)
    assert (values["explicit sense, level 1"], values["explicit sense, level 2"]) == (1, 0)
    assert values["neighbours, 8 classes"] == 0.5


def test_a_retrained_parser_fits_its_data_and_says_that_it_saw_it(cli):
    shipped = measures(cli("test-parser", "sample", "--split", "train").stdout)
    cli("train-parser", "sample", "--out", "mine.zip")
    result = cli("test-parser", "sample", "--split", "train", "--weights", "mine.zip")
    assert measures(result.stdout)["neighbours, 8 classes"] > shipped["neighbours, 8 classes"]
    assert "trained on" in result.stderr

    source = spec(models={"m": {"preset": "lin2011"}}, relations="reparsed", permutations=2)
    source["annotators"] = {"discourse-parser": {"weights": "mine.zip"}}
    assert not coherence_eval.run(source).warnings
    (warning,) = coherence_eval.run(source, overrides={"tasks.shuffle.folds": 2}).warnings
    assert "in the training data of the annotator 'discourse-parser'" in warning


@pytest.mark.parametrize("version", [1, 2])
def test_stored_weights_parse_as_they_did(version):
    document = parse(text(), weights=ROOT / "tests" / "stored" / f"parser-v{version}.zip")
    explicit = [each for each in document.relations if each.connective]
    assert [(words_in(document, each.connective), *each.senses) for each in explicit][:2] == [
        ("because", "Contingency.Cause"),
        ("However", "Comparison.Concession"),
    ]


def test_the_language_model_needs_weights_that_were_trained_with_it():
    with pytest.raises(ModelError, match="trained without the language model"):
        parse(text(), edition=1, language_model=True)


def test_the_language_model_changes_only_the_links_between_sentences():
    document = read(GumReader(path=SAMPLE))[0][0].without({"relations"})
    plain, informed = (parse(document, language_model=each).relations for each in (False, True))
    assert plain != informed
    within = [[each for each in own if not each.crosses_sentences] for own in (plain, informed)]
    assert within[0] == within[1] != []


def test_a_stored_model_keeps_the_parser_that_it_was_trained_with():
    for model in ("role-matrix", ROOT / "tests" / "stored" / "released" / "model.zip"):
        components = coherence_eval.load_model(model).components
        assert [each.edition for each in components if each.name == "discourse-parser"] == [1]


def test_the_shipped_parser_on_gdtb(cli, gum):
    result = cli("test-parser", "gdtb", "--path", gum)
    found = measures(result.stdout)
    assert "trained on" not in result.stderr
    assert found["connective F1"] >= 85
    assert found["explicit sense, level 1"] >= 85
    assert found["neighbours, 8 classes"] > found["neighbours, always none"] + 15


def test_lins_spec_on_accidents(accidents):
    overrides = {"corpus.path": str(accidents / "originals")}
    for task in ("shuffle", "learning-curve", "relation-density"):
        overrides[f"tasks.{task}.permutations"] = 5
    results = coherence_eval.run(
        SPECS / "lin-2011" / "accidents.toml", overrides=overrides, out="out"
    )
    found = accuracies(results)
    assert found["lin2011-combined"] > max(0.87, found["first-attempt"])
    assert {each.protocol for each in results.scores if each.model == "lin2011"} == {"reparsed"}
    quoted = {each.model: each.value for each in results.published if each.task == "shuffle"}
    assert (quoted["people"], quoted["lin2011"], quoted["no-type"]) == (0.94, 0.8938, 0.8706)
    right, wrong = (each for each in results.scores if each.metric == "density")
    assert right.n / (right.n + wrong.n) == found["lin2011"]


def test_the_spec_for_earthquakes_differs_only_in_its_corpus():
    accidents, earthquakes = (
        tomllib.loads((SPECS / "lin-2011" / f"{name}.toml").read_text().replace(name, ""))
        for name in ("accidents", "earthquakes")
    )
    assert accidents == earthquakes
