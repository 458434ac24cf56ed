"""What `parse` writes of chains, clauses and trees, and that the readers get it back."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from coherence_eval import Chain, Document, Log, Mark, Mention, PluginError, Sentence, Span
from coherence_eval_plugins.commands.layers.conllu_export import as_conllu
from coherence_eval_plugins.commands.layers.rs3_export import as_rs3
from coherence_eval_plugins.components.annotators.coreference_resolver import CoreferenceResolver
from coherence_eval_plugins.components.annotators.rhetoric import ClauseSplitter, RstParser
from coherence_eval_plugins.components.annotators.spacy import SpacyAnnotator
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.rst import RstReader
from coherence_eval_plugins.components.readers.text import TextReader
from coherence_eval_plugins.support.layers import CLAUSES, RST
from tests.builders import read, write

RELATIONS = ["causal-cause", "joint-list_m", "same-unit_m", "contrast", "contrast_m"]
WORDS = ["tide", "<P>", "&amp;", "#", '"', "a|b", "é", "(e1)", "Discourse=x", "]]>"]


def read_back(document, export):
    suffix, reader = (".rs3", RstReader) if export is as_rs3 else (".conllu", ConlluReader)
    (found,), skipped = read(reader(path=write(f"a{suffix}", *export(document))))
    assert not skipped
    return found


def words_of(document):
    return [each.words for each in document.sentences]


def mentions_of(document):
    return sorted(sorted(each.mentions) for each in document.chains)


def any_tree(seed):
    """Links may cross, point forwards or be missing, as a parser's may."""
    rng = random.Random(seed)
    sentences = [Sentence(tuple(rng.choices(WORDS, k=4))) for _ in range(rng.randint(1, 6))]
    spans = [Span(row, start, start + 2) for row in range(len(sentences)) for start in (0, 2)]
    rng.shuffle(spans)
    links = [
        Mark(rng.choice(RELATIONS), (span, rng.choice(spans[:number][:3])))
        for number, span in enumerate(spans)
        if number and rng.random() < 0.9
    ]
    clauses = [Mark("clause", (each,)) for each in spans]
    return Document("a", tuple(sentences)).with_layer(CLAUSES, clauses).with_layer(RST, links)


@pytest.mark.parametrize("export", [as_conllu, as_rs3])
def test_any_tree_reads_back(export):
    for document in map(any_tree, range(150)):
        found = read_back(document, export)
        assert words_of(found) == words_of(document)
        assert [found.layer(e.name) for e in (CLAUSES, RST)] == [
            document.layer(e.name) for e in (CLAUSES, RST)
        ]


def test_clauses_without_a_tree_read_back():
    document = any_tree(0).without({"rst"})
    found = read_back(document, as_conllu)
    assert (found.layer("clauses"), found.layer("rst")) == (document.layer("clauses"), None)


def test_mentions_that_nest_and_touch_read_back():
    chains = [
        [(0, 0, 4, 1), (0, 0, 2, 0), (0, 3, 4, 3), (1, 0, 2, -1)],
        [(0, 1, 3, 2), (1, 1, 2, 1)],
        [(0, 1, 2, -1), (1, 1, 4, 3)],
    ]
    document = Document(
        "a",
        (Sentence(tuple("abcd")),) * 2,
        chains=tuple(Chain("", tuple(Mention(*each) for each in own)) for own in chains),
    )
    assert mentions_of(read_back(document, as_conllu)) == mentions_of(document)
    assert read_back(replace(document, chains=()), as_conllu).chains == ()


def test_what_xml_cannot_hold_is_spelt_out():
    document = Document("a", (Sentence(("a\x01", "\uffff")),)).with_layer(RST, [])
    document = document.with_layer(CLAUSES, [Mark("clause", (Span(0, 0, 2),))])
    assert words_of(read_back(document, as_rs3)) == [("a\\x01", "\\uffff")]


def test_a_link_that_is_not_between_clauses_is_refused():
    document = any_tree(0).with_layer(RST, [Mark("contrast", (Span(0, 0, 1), Span(0, 2, 4)))])
    with pytest.raises(PluginError, match="cannot be written"):
        as_conllu(document)


def test_gums_annotation_reads_back(gum):
    for file in sorted(Path(gum, "dep").glob("GUM_[cn]*.conllu"))[::12]:
        (document,), _ = read(ConlluReader(path=file))
        found = read_back(document, as_conllu)
        assert found.sentences == document.sentences
        assert mentions_of(found) == mentions_of(document)
        for name in ("clauses", "rst", "paragraphs", "lemmas"):
            assert found.layer(name) == document.layer(name)
        assert read_back(document, as_rs3).layer("rst") == document.layer("rst")


STORY = """\
# The ferry

Ada Moss, who runs the ferry, said that she won't sail if it rains. Her crew\tagreed.

They tied the boat up & left, because 3 < 4\x01 of its lamps were out. Ada stayed on it.
"""
WHOLE_SENTENCES = """
from coherence_eval_plugins.support.layers import CLAUSES

class Whole(Annotator):
    name = "whole"
    provides = frozenset({"clauses"})

    def annotate(self, documents, log):
        for each in documents:
            spans = (Span(row, 0, len(own.words)) for row, own in enumerate(each.sentences))
            yield each.with_layer(CLAUSES, [Mark("clause", (span,)) for span in spans])

@hookimpl
def coh_eval_components():
    return [Whole]
"""


def flags(*names):
    return [each for name in names for each in ("--annotator", name)]


def test_what_parse_writes_is_what_the_annotators_found(cli, spacy_model):
    contents = {"story": STORY, "word": "Hello", "empty": ""}
    for name, content in contents.items():
        write(f"texts/{name}.txt", content)
    named = flags("rst-parser", "spacy", "coreference-resolver", "discourse-parser")
    said = cli("parse", "texts", "--out", "out", *named).stdout
    assert all(each in said for each in ("relations", "chains", "rhetorical links", "3 texts"))
    assert {each.name for each in Path("out").iterdir()} == {"raw", "gold", "conllu", "rst"}
    conllu, trees = ({d.id: d for d in read(e(path="out"))[0]} for e in (ConlluReader, RstReader))
    assert conllu.keys() == contents.keys()
    for name in ("word", "story"):
        expected = read(TextReader(path=f"texts/{name}.txt"))[0]
        for annotator in (SpacyAnnotator, ClauseSplitter, RstParser, CoreferenceResolver):
            expected = list(annotator().annotate(expected, Log()))
        (own,), found = expected, conllu[name]
        assert words_of(found) == words_of(trees[name]) == words_of(own)
        assert [e.text for e in found.sentences] == [e.text for e in own.sentences]
        assert mentions_of(found) == mentions_of(own)
        for layer in ("clauses", "rst"):
            assert found.layer(layer) == trees[name].layer(layer) == own.layer(layer)
        for layer in ("tags", "dependencies", "paragraphs"):
            assert found.layer(layer) == own.layer(layer)
    assert len(own.layer("rst")) > len(own)
    assert max(len(each.mentions) for each in own.chains) > 1


def test_options_reach_the_annotator_that_they_name(cli, spacy_model):
    def chains(*arguments):
        cli("parse", "a.txt", "--out", "out", *arguments)
        return len(read(ConlluReader(path="out"))[0][0].chains)

    write("a.txt", STORY)
    alone, both = flags("coreference-resolver"), flags("clause-splitter", "coreference-resolver")
    fewer = chains(*alone, "--set", "pronouns_only=true")
    assert fewer == chains(*both, "--set", "coreference-resolver.pronouns_only=true")
    assert fewer < chains(*both)
    assert [each.name for each in Path("out").iterdir()] == ["conllu"]
    for wrong, message in {
        ("--set", "pronouns_only=true"): "say whose option",
        ("--weights", "a.txt"): "NAME.weights",
        ("--annotator", "spacy-ner"): "adds no layer",
    }.items():
        assert message in cli("parse", "a.txt", "--out", "out", *both, *wrong, status=2).stderr


def test_an_annotator_that_is_named_last_still_supplies_the_others(
    cli, install_plugin, spacy_model
):
    install_plugin("whole", WHOLE_SENTENCES)
    write("a.txt", STORY)
    cli("parse", "a.txt", "--out", "out", *flags("rst-parser", "whole"))
    (document,), _ = read(ConlluReader(path="out"))
    assert len(document.layer("clauses")) == len(document) == len(document.layer("rst")) + 1
