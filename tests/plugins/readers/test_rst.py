"""Rhetorical trees, in CoNLL-U's last column and in the files that the reader `rst` opens."""

import re
from pathlib import Path

import pytest

from coherence_eval import CorpusError
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from coherence_eval_plugins.components.readers.rst import RstReader
from tests.builders import read, shared_data, words_in, write

RSD = """\
1\tWhen the tide fell ,\t0\t_\t_\t_\t2\tcontext-circumstance_r\t_\t_
2\twe dug clams .\t0\t_\t_\t_\t0\tROOT\t_\t_
3\tThen we washed them\t0\t_\t_\t_\t2\tjoint-sequence_m\t_\t_
4\tand ate them .\t0\t_\t_\t_\t2\tjoint-sequence_m\t_\t_
"""
RS3 = """\
<?xml version="1.0" encoding="UTF-8"?>
<rst><header><relations>
<rel name="context-circumstance" type="rst"/><rel name="joint-sequence" type="multinuc"/>
</relations></header><body>
<segment id="1" parent="2" relname="context-circumstance">When the tide fell ,</segment>
<segment id="2" parent="5" relname="span">we dug clams .</segment>
<segment id="3" parent="6" relname="joint-sequence">Then we washed them</segment>
<segment id="4" parent="6" relname="joint-sequence">and ate them .</segment>
<group id="5" type="span" parent="6" relname="joint-sequence"/>
<group id="6" type="multinuc"/>
<secedges><secedge id="4-3" source="4" target="3" relname="causal-result"/></secedges>
</body></rst>
"""
DIS = """\
( Root (span 1 4)
  ( Nucleus (span 1 2) (rel2par joint-sequence)
    ( Satellite (leaf 1) (rel2par context-circumstance) (text _!When the tide fell ,_!) )
    ( Nucleus (leaf 2) (rel2par span) (text _!we dug clams ._!) ) )
  ( Nucleus (span 3 4) (rel2par joint-sequence)
    ( Nucleus (leaf 3) (rel2par joint-sequence) (text _!Then we washed them_!) )
    ( Nucleus (leaf 4) (rel2par joint-sequence) (text _!and ate them ._!) ) ) )
"""
TREEBANK = """\
( Root (span 1 6)
  ( Nucleus (span 1 3) (rel2par TextualOrganization)
    ( Nucleus (leaf 1) (rel2par Same-Unit) (text _!Mr. Orr's mill_!) )//TT_ERR
    ( Satellite (leaf 2) (rel2par elaboration-object-attribute-e) (text _!(built: 1902!)_!) )
    ( Nucleus (leaf 3) (rel2par Same-Unit) (text _!won't reopen<P>_!) ) )
  ( Nucleus (span 4 6) (rel2par TextualOrganization)
    ( Nucleus (leaf 4) (rel2par span) (text _!Wool is dear. Rents rose,_!) )
    ( Satellite (leaf 5) (rel2par consequence-n-e) (text _!so staff left._!) )
    ( Satellite (leaf 6) (rel2par topic-drift) (text _!Snow is due.<P>_!) ) ) )
"""
TREEBANK_TEXT = (
    "Mr. Orr's mill (built: 1902!) won't reopen \n\n"
    "Wool is dear.\nRents rose, so staff left.\nSnow is due.\n"
)


def conllu(*sentences):
    """A word may have its last column after a slash."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, _, misc = word.partition("/")
            lines.append("\t".join([str(number), form, *"_______", misc or "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


CONLLU = conllu(
    "When/Discourse=context-circumstance:1->2:0:dm-when-1-_ the tide fell , "
    "we/Discourse=ROOT:2:0|Entity=(1) dug clams .",
    "Then/Discourse=joint-sequence_m:3->2:1:_ we washed them "
    "and/Discourse=joint-sequence_m:4->2:1:_;causal-result:4->3:0:0:_ ate them .",
)
FILES = {"a.rsd": RSD, "b.rs3": RS3, "c.rs4": RS3, "d.dis": DIS, "e.conllu": CONLLU}


def opened(name, content, **options):
    reader = ConlluReader if name.endswith(".conllu") else RstReader
    (document,), skipped = read(reader(path=write(name, content), **options))
    return document, skipped


def tree_of(document):
    """Return each clause's words, with its relation and its head's number from 1."""
    spans = [mark.spans[0] for mark in document.layer("clauses")]
    numbers = {span: number for number, span in enumerate(spans, 1)}
    links = {own: (name, numbers[head]) for name, (own, head) in document.layer("rst") or ()}
    return [(words_in(document, [each]), *links.get(each, ())) for each in spans]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_tree(name, saved):
    document, skipped = opened(name, saved(FILES[name]))
    assert tree_of(document) == [
        ("When the tide fell ,", "context-circumstance", 2),
        ("we dug clams .",),
        ("Then we washed them", "joint-sequence_m", 2),
        ("and ate them .", "joint-sequence_m", 2),
    ]
    assert [len(each.words) for each in document.sentences] == [9, 8]
    assert not skipped


def test_the_habits_of_the_rst_discourse_treebank():
    write("dt/TRAINING/wsj_0901.out.dis", TREEBANK)
    write("dt/TRAINING/wsj_0901.out", TREEBANK_TEXT)
    write("dt/TRAINING/wsj_0901.out.edus", "\n".join(re.findall("_!(.*)_!", TREEBANK)))
    write("dt/TEST/file1.dis", DIS)
    (other, document), skipped = read(RstReader(path="dt"))
    assert [(e.id, e.split) for e in (other, document)] == [
        ("file1", "test"),
        ("wsj_0901", "train"),
    ]
    assert tree_of(document) == [
        ("Mr. Orr 's mill",),
        ("( built : 1902 ! )", "elaboration-object-attribute", 1),
        ("wo n't reopen", "same-unit_m", 1),
        ("Wool is dear . Rents rose ,", "textual-organization_m", 1),
        ("so staff left .", "cause-consequence", 4),
        ("Snow is due .", "change-topic-drift", 4),
    ]
    assert [each.text for each in document.sentences] == [
        "Mr. Orr's mill (built: 1902!) won't reopen",
        "Wool is dear. Rents rose, so staff left.",
        "Snow is due.",
    ]
    assert [len(each.spans) for each in document.layer("paragraphs")] == [1, 2]
    assert not skipped


def test_a_list_in_a_list_stays_one_in_a_file_that_is_not_binary():
    longer = DIS.replace("(span 1 4)", "(span 1 5)").removesuffix(")\n")
    longer += "( Satellite (leaf 5) (rel2par comment) (text _!Good ._!) ) )"
    assert tree_of(opened("a.dis", longer)[0])[3] == ("and ate them .", "joint-sequence_m", 3)


def test_a_name_of_both_kinds_is_a_satellites_where_it_joins_no_two_nodes():
    both = '<rel name="contrast" type="rst"/><rel name="contrast" type="multinuc"/></relations>'
    last = '<segment id="7" parent="6" relname="contrast">Ben slept .</segment></body>'
    document, _ = opened("a.rs3", RS3.replace("</relations>", both).replace("</body>", last))
    assert tree_of(document)[-1] == ("Ben slept .", "contrast", 2)


def test_tokenised_text_is_not_cut_again_unless_the_option_says_so():
    content = RSD.replace("clams", "razor-clams")
    assert "razor-clams" in opened("a.rsd", content)[0].sentences[0].words
    assert "razor" in opened("a.rsd", content, tokenised=False)[0].sentences[0].words


def test_a_unit_that_runs_over_a_sentence_end_is_kept_in_pieces():
    content = conllu("Look/Discourse=ROOT:1:0 .", "Gulls , I/Discourse=mode-means:2->1:0 think")
    document, skipped = opened("a.conllu", content)
    assert tree_of(document) == [
        ("Look .",),
        ("Gulls ,", "same-unit_m", 1),
        ("I think", "mode-means", 1),
    ]
    assert [(what, count) for (what, _), count in skipped.items()] == [("whole unit", 1)]


@pytest.mark.parametrize("mark", ["BeginSeg=Yes", "SpaceAfter=No|Seg=B-seg"])
def test_disrpts_marks_give_clauses_alone(mark):
    content = conllu(f"We/{mark} left/MSeg=B-seg as/{mark} it/Seg=B-Conn rained", "Alas/Seg=O")
    document, _ = opened("a.conllu", content)
    assert tree_of(document) == [("We left",), ("as it rained",), ("Alas",)]
    assert document.layer("rst") is None


def test_another_use_of_the_name_discourse_is_counted_and_no_error():
    document, skipped = opened("a.conllu", conllu("Well/Discourse=Yes go"))
    assert "clauses" not in document.layers
    assert list(skipped.values()) == [1]


@pytest.mark.parametrize("name", FILES)
def test_an_unknown_relation_is_kept_and_counted(name):
    document, skipped = opened(name, FILES[name].replace("joint-sequence", "Medley"))
    assert tree_of(document)[3] == ("and ate them .", "Medley_m", 2)
    assert skipped == {("relation name", "unknown relation 'Medley_m', kept as it is written"): 2}


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "problem"),
    [
        ("a.rsd", "0\tROOT", "3\tjoint", 2, "cycle"),
        ("a.rsd", "2\tcontext", "9\tcontext", 1, "unit 9, which is missing"),
        ("a.rsd", RSD.splitlines(keepends=True)[2], "", 3, "unit 4 follows unit 2"),
        ("a.rsd", RSD.splitlines(keepends=True)[0], "", 1, "unit 1 missing"),
        ("a.rsd", "we dug clams .", " ", 2, "no text"),
        ("a.rsd", "\t0\tROOT", "\t-\tROOT", 2, "column 7"),
        ("b.rs3", 'type="multinuc"/>\n<s', 'type="multinuc" parent="5" relname="span"/>\n<s', 9,
         "cycle"),
        ("b.rs3", 'id="2" parent="5"', 'id="2" parent="8"', 6, "node 8, which is missing"),
        ("b.rs3", 'id="4" parent', 'id="3" parent', 8, "also on line 7"),
        ("b.rs3", 'parent="5" relname="span"', "", 9, "no nucleus"),
        ("b.rs3", "clams", "clams & eels", 6, "XML is broken"),
        ("b.rs3", "<rst>", '<!DOCTYPE rst [<!ENTITY a "aa">]><rst>', 2, "entity"),
        ("b.rs3", "<rst>", '<!DOCTYPE rst [<!ENTITY a SYSTEM "b.rs3">]><rst>', 2, "entity"),
        ("d.dis", DIS.splitlines(keepends=True)[2], "", 3, "is a unit missing"),
        ("d.dis", "(span 1 4)", "(span 1 5)", 1, "is a unit missing"),
        ("d.dis", "Nucleus (leaf 2)", "Satellite (leaf 2)", 2, "no nucleus"),
        ("d.dis", "them ._!) ) ) )", "them ._!) ) )", 1, "never closed"),
        ("d.dis", "them ._!) ) ) )", "them", 7, "expected a node"),
        ("e.conllu", "ROOT:2:0", "joint:2->1:0", 1, "cycle"),
        ("e.conllu", "m:3->2", "m:3->9", 11, "unit 9, which is missing"),
        ("e.conllu", "Discourse=joint-sequence_m:3->2:1:_", "_", 15, "unit 4 follows unit 2"),
        ("e.conllu", "Discourse=context", "Other=context", 6, "in no unit"),
        ("e.conllu", "m:3->2", "m:3", 11, "expected Discourse="),
    ],
)  # fmt: skip
def test_a_broken_tree_names_the_file_and_the_line(name, old, new, line, problem):
    with pytest.raises(CorpusError, match=f"{name}, line {line}: .*{problem}"):
        opened(name, FILES[name].replace(old, new))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.out", TREEBANK_TEXT.replace("staff", "we"), "line 8: unit 5.* line 4 of .*a.out;"),
        ("a.out.edus", TREEBANK_TEXT + "More.", "line 9: the tree ends.* line 6 of .*a.out.edus;"),
    ],
)
def test_a_tree_must_match_the_text_beside_it(name, text, message):
    write(name, text)
    with pytest.raises(CorpusError, match=f"a.out.dis, {message}"):
        opened("a.out.dis", TREEBANK)
    assert len(opened("a.out.dis", TREEBANK, check_text=False)[0]) == 3


def test_two_trees_of_one_text_are_refused():
    write("trees/a.rsd", RSD)
    write("trees/more/a.dis", DIS)
    with pytest.raises(CorpusError, match="both trees of a"):
        read(RstReader(path="trees"))


def test_a_deep_tree():
    depth = 5_000
    leaf = "( Nucleus (leaf {}) (rel2par span) (text _!We went on._!) )\n"
    nodes = (
        f"( Satellite (span {n} {depth}) (rel2par result) {leaf.format(n)}"
        for n in range(2, depth + 1)
    )
    content = f"( Root (span 1 {depth}) {leaf.format(1)}{''.join(nodes)}{')' * depth}"
    assert [each[2] for each in tree_of(opened("a.dis", content)[0])[1:]] == list(range(1, depth))


def test_gums_trees_are_the_same_in_every_format(gum):
    def trees(folder):
        documents, skipped = read(RstReader(path=shared_data("gum-rst") / folder))
        assert not skipped
        return {each.id: each for each in documents}

    with_sentences = trees("dependencies")
    assert len(with_sentences) == 44
    gold = {}
    for name, own in with_sentences.items():
        (document,), _ = read(ConlluReader(path=Path(gum, "dep", f"{name}.conllu")))
        assert [own.layer(e) for e in ("clauses", "rst")] == [
            document.layer(e) for e in ("clauses", "rst")
        ]
        gold[name] = tree_of(document)
    assert {name: tree_of(each) for name, each in trees("rstweb").items()} == gold

    # A binary file cannot tell a list that ends in a list from one longer list.
    different = [
        (ours, theirs)
        for name, each in trees("lisp_binary").items()
        for ours, theirs in zip(tree_of(each), gold[name], strict=True)
        if ours != theirs
    ]
    assert len(different) == 21
    assert all(a[:2] == b[:2] and a[1].endswith("_m") and a[2] < b[2] for a, b in different)


def test_a_gap_in_the_ids_of_segments_is_warned_of(caplog):
    opened("whole.rs3", RS3)
    assert not caplog.text
    opened("gap.rs3", RS3.replace('<segment id="3"', '<segment id="7"'))
    assert "gap.rs3, line 7: unit 7 follows unit 2; is a unit missing?" in caplog.text
