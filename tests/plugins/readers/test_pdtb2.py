"""The three formats that hold PDTB-2 relations, on one invented text."""

import csv
import io
import json
import re

import pytest

from coherence_eval import CorpusError
from coherence_eval_plugins.components.readers.conll2016 import Conll2016Reader
from coherence_eval_plugins.components.readers.pdtb2 import Pdtb2Reader
from tests.builders import read, words_in, write

RAW = ".START \n\nRain fell. But we were (still) walking.\n"
SENSES = ("Comparison.Concession.Contra-expectation", "Contingency.Pragmatic cause")
CSV_ROW = {
    "Relation": "Explicit",
    "Section": "9",
    "FileNumber": "1",
    "Connective_SpanList": "20..23",
    "Arg1_Trees": '(S (NP "Rain"))|||\n' * 9000,
    "ConnHeadSemClass1": SENSES[0],
    "ConnHeadSemClass2": SENSES[1],
    "Conn2SemClass1": "",
    "Conn2SemClass2": "",
    "Arg1_SpanList": "9 .. 18",
    "Arg2_SpanList": "24..31 ; 40..47",
}


def pipe_row(arg2="24..31;40..47"):
    fields = {0: "Explicit", 3: "20..23", 11: SENSES[0], 12: SENSES[1], 22: "9..18", 32: arg2}
    return "|".join(fields.get(column, "") for column in range(48)) + "\n"


def as_csv(row, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([row, [], row.values()])
    return text.getvalue()


def assert_is_the_text(document):
    (relation,) = document.relations
    assert document.id == "wsj_0901"
    assert [each.text for each in document.sentences] == [
        "Rain fell.",
        "But we were (still) walking.",
    ]
    assert relation.senses == SENSES
    assert words_in(document, relation.arg1) == "Rain fell"
    assert words_in(document, relation.arg2) == "we were | walking"
    assert words_in(document, relation.connective) == "But"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("09/wsj_0901.pipe", pipe_row()),
        ("pdtb2.csv", as_csv(CSV_ROW)),
        ("pdtb2.csv", "\ufeff" + as_csv({k.upper(): v for k, v in CSV_ROW.items()}, ";")),
    ],
    ids=["pipe", "csv", "spreadsheet"],
)
def test_pdtb2(name, content):
    write(f"pdtb/{name}", content)
    write("texts/09/wsj_0901", RAW)
    write("texts/09/wsj_0902", RAW)
    (document,), skipped = read(Pdtb2Reader(path="pdtb", raw="texts"))
    assert_is_the_text(document)
    assert skipped == {("document", "a text with no annotation"): 1}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("wsj_0901.pipe", pipe_row() + "Explicit|09", "pipe, line 2: expected 48"),
        ("wsj_0901.pipe", pipe_row("24..99"), "pipe, line 1: .*outside the raw text"),
        ("wsj_0902.pipe", pipe_row(), "there is no wsj_0902"),
        ("pdtb2.csv", "Relation,Section\n", "line 1: the header lacks the columns FileNumber"),
    ],
)
def test_broken_pdtb2_files(name, content, message):
    write(f"pdtb/{name}", content)
    with pytest.raises(CorpusError, match="give the folder of raw texts"):
        read(Pdtb2Reader(path="pdtb"))
    write("pdtb/raw/wsj_0901", RAW)
    with pytest.raises(CorpusError, match=message):
        read(Pdtb2Reader(path="pdtb"))


def conll2016(names=("relations.json", "parses.json"), head="fell-2", **relation):
    tags = ["NN", "VBD", ".", "CC", "PRP", "VBD", "-LRB-", "RB", "-RRB-", "VBG", "."]
    words = [
        [
            {"(": "-LRB-", ")": "-RRB-"}.get(word[0], word[0]),
            {
                "CharacterOffsetBegin": word.start(),
                "CharacterOffsetEnd": word.end(),
                "PartOfSpeech": tag,
            },
        ]
        for word, tag in zip(re.compile(r"\w+|\S").finditer(RAW, 9), tags, strict=True)
    ]
    sentences = [
        {
            "words": words[:3],
            "dependencies": [["nsubj", head, "Rain-1"], ["root", "ROOT-0", "fell-2"]],
        },
        {"words": words[3:], "dependencies": []},
    ]
    row = {
        "DocID": "wsj_0901",
        "Type": "Explicit",
        "Sense": SENSES,
        "Arg1": {"CharacterSpanList": [[9, 18]], "TokenList": [[9, 13, 0, 0, 0]]},
        "Arg2": {"TokenList": [4, 5, 9]},
        "Connective": {"CharacterSpanList": [], "TokenList": [[20, 23, 3, 1, 0]]},
    }
    write(f"task/en-dev/{names[0]}", "\n" + json.dumps(row | relation))
    write(f"task/en-dev/{names[1]}", json.dumps({"wsj_0901": {"sentences": sentences}}))
    return read(Conll2016Reader(path="task"))[0][0]


@pytest.mark.parametrize(
    "names", [("relations.json", "parses.json"), ("pdtb-data.json", "pdtb-parses.json")]
)
def test_conll2016(names):
    document = conll2016(names)
    assert_is_the_text(document)
    assert document.split == "dev"
    assert document.sentences[0].heads == (1, -1, -1)
    assert document.sentences[0].labels[0] == "nsubj"
    assert document.sentences[1].tags[:3] == ("CCONJ", "PRON", "AUX")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"DocID": "wsj_1"}, "relations.json, line 2: parses.json has no document 'wsj_1'"),
        ({"Sense": "Comparison"}, "relations.json, line 2: Sense"),
        ({"Type": ""}, "line 2: unknown relation type"),
        ({"Arg2": {"TokenList": [11]}}, "line 2: token 11 lies outside"),
        ({"Arg2": {"CharacterSpanList": [[9, 99]]}}, "line 2: the span 9..99 lies outside"),
        ({"head": "fell-7"}, "parses.json, document wsj_0901: the dependency"),
    ],
)
def test_broken_conll2016_files(damage, message):
    with pytest.raises(CorpusError, match=message):
        conll2016(**damage)


def test_pdtb2_on_a_wrong_folder_names_the_files_that_it_expects():
    write("pdtb/gold/00/wsj_0901", "")
    with pytest.raises(CorpusError, match=r"no \.pipe files.*pdtb2\.csv"):
        read(Pdtb2Reader(path="pdtb"))


def test_conll2016_reads_chinese():
    tagged = [
        [("天", "NN"), ("下雨", "VV"), (".", "PU")],
        [("李明", "NR"), ("很", "AD"), ("冷", "VA")],
    ]
    starts = iter(range(0, 99, 3))

    def word(form, tag):
        start = next(starts)
        ends = {"CharacterOffsetBegin": start, "CharacterOffsetEnd": start + len(form)}
        return [form, {"PartOfSpeech": tag, **ends}]

    sentences = [{"words": [word(*each) for each in own]} for own in tagged]
    senses = "Alternative Causation Conditional Conjunction Contrast Expansion Progression Purpose"
    arguments = {"Arg1": {"TokenList": [0, 1]}, "Arg2": {"TokenList": [3, 4, 5]}}
    rows = [
        {"DocID": "chtb_1", "Type": "Implicit", "Sense": [sense], **arguments}
        for sense in [*senses.split(), "Temporal"]
    ]
    write("zh/relations.json", "\n".join(map(json.dumps, rows)))
    write("zh/parses.json", json.dumps({"chtb_1": {"sentences": sentences}}))
    (document,), skipped = read(Conll2016Reader(path="zh"))
    assert not skipped
    assert document.language == "zh"
    assert [each.tags for each in document.sentences] == [
        ("NOUN", "VERB", "PUNCT"),
        ("PROPN", "ADV", "ADJ"),
    ]
    assert {"Contingency.Cause", "Comparison.Contrast"} < set(document.relations[0].senses)
