"""The commands that take an annotator, with an outside one, and a plugin's own command."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from coherence_eval_plugins.commands.measures import measures
from tests.builders import nouns, write

# The reader's words are cut otherwise than raw text is, so its marks must be moved.
PLUGIN = """
import click

NAMES = MarkLayer("names", depends_on_order=False)

class Stories(Reader):
    name = "stories"
    provides = frozenset({"names"})

    def read(self, log):
        for split, people in (("train", ("Ada", "Bo")), ("test", ("Ada", "Cy"))):
            sentences = tuple(Sentence(("Well,", each, "sang", "today.")) for each in people)
            marks = [Mark("person", (Span(row, 1, 2),)) for row in (0, 1)]
            yield Document(split, sentences, split=split).with_layer(NAMES, marks)

class Namer(Annotator):
    name = "namer"
    provides = frozenset({"names"})
    weights: InputPath | None = None
    label: str = "person"

    def learn(self, documents, out):
        spans = [(d, mark.spans[0]) for d in documents for mark in d.layer("names")]
        out.write_text(" ".join(d.sentences[row].words[start] for d, (row, start, _) in spans))

    def annotate(self, documents, log):
        known = self.weights.read_text().split()
        for document in documents:
            assert document.layer("names") is None
            yield document.with_layer(NAMES, [
                Mark(self.label, (Span(row, place, place + 1),))
                for row, sentence in enumerate(document.sentences)
                for place, word in enumerate(sentence.words)
                if word in known
            ])

class Fixed(Namer):
    name = "fixed"
    learn = Annotator.learn

@click.command()
@Toolkit.with_texts
def count(toolkit, paths, texts):
    toolkit.table(["id", "sentences"], [[each.id, str(len(each))] for each in texts])

coh_eval_components = hookimpl(lambda: [Stories, Namer, Fixed], specname="coh_eval_components")
coh_eval_layers = hookimpl(lambda: [NAMES], specname="coh_eval_layers")
coh_eval_commands = hookimpl(lambda: [count], specname="coh_eval_commands")
"""


@pytest.fixture(autouse=True)
def _plugin(install_plugin):
    install_plugin("acme", PLUGIN)


def figures(output):
    return {name: float(v) for name, v in re.findall(r"names, (.+?) +([\d.]+) +\d+", output)}


def test_an_outside_annotator_is_trained_and_scored_on_its_own_layer(cli):
    cli("train-parser", "stories", "--annotator", "namer", "--out", "names.txt")
    assert Path("names.txt").read_text() == "Ada Bo"
    test = ("test-parser", "stories", "--annotator", "namer", "--weights", "names.txt")
    found = figures(cli(*test).stdout)
    assert (found["spans precision"], found["spans recall"]) == (100, 50)
    assert found["labelled spans F1"] == 66.7
    found = figures(cli(*test, "--set", "label=place").stdout)
    assert (found["spans F1"], found["labelled spans F1"]) == (66.7, 0)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train-parser stories --annotator fixed --out w", "'fixed' cannot be trained"),
        ("train-parser stories --annotator nameer --out w", "did you mean 'namer'"),
        ("train-parser sample --annotator namer --out w", "no document of sample has names"),
        ("test-parser stories --annotator namer --fill-gaps", "fill_gaps: unknown key"),
        ("test-parser stories --annotator namer", "'namer' of the package acme failed"),
        ("parse a.txt --annotator namer --out o", "no layer that `parse` can write"),
    ],
)
def test_a_mistake_is_named(cli, command, message):
    write("a.txt", "One. Two.")
    assert message in cli(*command.split(), status=2).stderr


def test_a_plugins_command_reads_a_users_files(cli):
    assert re.search(r"a\.txt +2", cli("count", write("a.txt", "It rained. We left.")).stdout)


def test_a_column_has_a_measure_too():
    gold = nouns("a b", "c d")
    wrong = replace(gold.sentences[1], tags=("NOUN", "VERB"))
    (accuracy,) = measures("tags", [gold], [replace(gold, sentences=(gold.sentences[0], wrong))])
    assert (accuracy.value, accuracy.n) == (0.75, 4)
