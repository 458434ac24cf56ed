"""What `parse` writes of chains, clauses and trees, and that the readers get it back."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from coherence_eval import Chain, Document, Mark, Mention, PluginError, Sentence, Span
from coherence_eval_plugins.commands.layers.conllu_export import as_conllu
from coherence_eval_plugins.commands.layers.rs3_export import as_rs3
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.rst import RstReader
from coherence_eval_plugins.support.layers import CLAUSES, RST
from tests.builders import read, write

RELATIONS = ["causal-cause", "joint-list_m", "same-unit_m", "contrast", "contrast_m"]
WORDS = ["tide", "<b>", "&amp;", "#", '"', "a|b", "é", "(e1)", "Discourse=x", "]]>"]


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
