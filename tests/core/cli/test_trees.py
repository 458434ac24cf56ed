"""The tree that `grid` draws."""

from coherence_eval import Document, Mark, MarkLayer, Sentence, Span
from coherence_eval.cli.trees import print_tree, tree_layers
from tests.builders import write
from tests.plugins.readers.test_rst import CONLLU

LINKS = MarkLayer("links")
SPEC = """
corpus = {reader = "conllu", path = "a.conllu"}
tasks.shuffle.relations = "retained"
models.network.scorer = "tree-network"
models.length.scorer = "length"
"""


def linked(count, heads, word="go"):
    marks = [Mark("to", (Span(a, 0, 1), Span(b, 0, 1))) for a, b in heads.items()]
    return Document("a", (Sentence((word,)),) * count).with_layer(LINKS, marks)


def drawn(document, capsys):
    print_tree(document, LINKS.name, [f"S{row + 1}" for row in range(len(document))])
    return capsys.readouterr().out.strip().splitlines()


def test_a_scorer_that_reads_a_tree_has_it_drawn_in_any_order(cli):
    write("a.conllu", CONLLU)
    spec = write("spec.toml", SPEC)
    assert cli("grid", spec).stdout.splitlines()[:5] == [
        "a, model network (the tree in rst)",
        "┌─● 1 context-circumstance → 2 S1 When the tide fell ,",
        "●   2 root                        we dug clams .",
        "├─● 3 joint-sequence_m → 2     S2 Then we washed them",
        "└─● 4 joint-sequence_m → 2        and ate them .",
    ]
    assert cli("grid", spec, "--order", "2,1").stdout.splitlines()[:5] == [
        "a, model network (the tree in rst, retained)",
        "┌─● 1 joint-sequence_m → 4     S2 Then we washed them",
        "├─● 2 joint-sequence_m → 4        and ate them .",
        "├─● 3 context-circumstance → 4 S1 When the tide fell ,",
        "●   4 root                        we dug clams .",
    ]
    assert "has no grid" in cli("grid", spec, "--model", "length", status=2).stderr
    assert "has no grid" in cli("grid", spec, "--export", "out", status=2).stderr


def test_only_marks_that_give_a_span_one_head_are_a_tree():
    document, first, second = linked(3, {1: 0}), Span(0, 0, 1), Span(1, 0, 1)
    assert tree_layers(document, ["links", "tags"]) == {"links"}
    assert not tree_layers(document, ["tags"])
    for marks in ([Mark("a", (first,))], [Mark(name, (first, second)) for name in "ab"]):
        assert not tree_layers(document.with_layer(LINKS, marks), ["links"])


def test_a_deep_tree_keeps_its_width(capsys):
    *lines, summary = drawn(linked(1500, {row: row - 1 for row in range(1, 1500)}), capsys)
    assert len(lines) == 1500
    assert all("●" in line and len(line) < 50 for line in lines)
    assert "no room" not in summary


def test_links_that_cannot_be_drawn_are_still_listed_and_counted(capsys):
    *lines, summary = drawn(linked(3, {0: 1, 1: 0}, word="\x1b[2J"), capsys)
    assert [" ".join(each.split()) for each in lines] == [
        r"1 to → 2 S1 \x1b[2J",
        r"2 to → 1 S2 \x1b[2J",
        r"● 3 root S3 \x1b[2J",
    ]
    assert "2 find no room" in summary
