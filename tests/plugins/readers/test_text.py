"""The readers of raw text: `text`, `table` and `barzilay-lapata`."""

import json
import tarfile
import textwrap
from pathlib import Path

import pytest

from coherence_eval import CorpusError, Document, places
from coherence_eval_plugins.components.readers.barzilay_lapata import BarzilayLapataReader
from coherence_eval_plugins.components.readers.table import TableReader
from coherence_eval_plugins.components.readers.text import TextReader
from tests.builders import read, write

SENTENCES = [
    "Dr. Amsel paid $3.50 for the well-known map of the U.S. coast.",
    '"It is torn.',
    'I want another," she said.',
    "The seller, J. R. Okoro, had none left.",
]
PROSE = " ".join(SENTENCES)


def sentences_of(content, **options):
    (document,), _ = read(TextReader(path=write("text.txt", content), **options))
    return [sentence.text for sentence in document.sentences]


@pytest.mark.parametrize(
    "content",
    [
        PROSE,
        "\ufeff" + PROSE + "\r\n\r\n\r\n",
        "\n\n\n".join(SENTENCES).replace("torn.\n\n\nI", "torn. I"),
        *(textwrap.fill(PROSE, width).replace("\n", "\r\n") for width in (12, 25, 36, 60)),
    ],
)
def test_layout_makes_no_false_sentences(content):
    assert sentences_of(content) == SENTENCES


def test_lines_are_taken_as_they_are():
    assert sentences_of("One. Two\n\nthree\n", sentences="lines") == ["One. Two", "three"]


def test_other_bytes_name_the_file_and_the_option():
    content = "The café shut. It was late.".encode("cp1252")
    with pytest.raises(CorpusError, match=r"text\.txt.*`encoding`"):
        sentences_of(content)
    assert sentences_of(content, encoding="cp1252")[0] == "The café shut."


@pytest.mark.parametrize(
    ("content", "words"),
    [("Word. " * 400_000, "2,000,000 characters"), ("Yes. " + "Word " * 6000, "5,000 words")],
    ids=["text", "sentence"],
)
def test_limits(content, words):
    with pytest.raises(CorpusError, match=words):
        sentences_of(content)


def test_a_folder_gives_ids_and_splits_and_counts_what_is_no_text():
    for name in ("train/a.txt", "test/b.txt", "test/c.png"):
        write(f"texts/{name}", PROSE)
    documents, skipped = read(TextReader(path="texts"))
    assert [(each.id, each.split) for each in documents] == [
        ("test/b.txt", "test"),
        ("train/a.txt", "train"),
    ]
    assert skipped == {("file", "it is an image; run OCR on it first"): 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'key,text\nx,"It rained, hard.\nWe left."\ny,\n'),
        ("t.csv", "\ufeffMy texts\r\nKey;Text\r\nx;It rained, hard. We left.\r\n;\r\ny;\r\n"),
        ("t.csv", "Keys, text, more\nkey;text\nx;It rained, hard. We left.\ny;\n"),
        ("t.csv", 'Text,\nkey,text\nx,"It rained, hard. We left."\ny,\n'),
        ("t.csv", "Text\nkey;text\nx;It rained, hard. We left.\ny;\n"),
        ("t.csv", 'key,kind,text\nx,text,"It rained, hard. We left.",\ny,text\n'),
        ("t.csv", 'key,text\nx,"It rained, hard.\n\n* * *\n\nWe left."\ny,---\n'),
        ("t.tsv", "key\ttext\nx\tIt rained, hard. We left.\ny\n"),
        (
            "t.jsonl",
            '{"key": "x", "text": "It rained, hard. We left."}\n\n{"key": "y", "text": null}',
        ),
    ],
)
def test_tables_as_people_save_them(name, content):
    documents, _ = read(TableReader(path=write(name, content), id_field="key"))
    assert [(each.id, [s.text for s in each.sentences]) for each in documents] == [
        ("x", ["It rained, hard.", "We left."]),
        ("y", []),
    ]
    assert [each.id for each in read(TableReader(path=name))[0]] == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.csv", "id,body\n1,Hi\n", "no column 'text'.*'id', 'body'"),
        ("t.jsonl", json.dumps({"body": "Hi"}), "no column 'text'.*'body'"),
        ("t.jsonl", '{"text": "Hi"}\n{"text": ', "line 2.*not JSON"),
        ("t.jsonl", '{"text": 3}', "not a string"),
        ("t.csv", 'text\n"Hi\nthere\n', "line 2.*not closed"),
        ("t.csv", "id,text\n1,Hi, there\n", "line 2.*in quotes"),
        ("t.csv", "id,text,rating\n1,Hi, there,\n", "line 2.*in quotes"),
        ("t.csv", "My export\nid,body\n1,Hi\n", "no column 'text'.*'id', 'body'"),
        pytest.param("t.csv", "text\nHi. " + "Go " * 5001, "line 2.*5,000 words", id="long"),
    ],
)
def test_a_faulty_table_says_where(name, content, words):
    with pytest.raises(CorpusError, match=words):
        read(TableReader(path=write(name, content)))


@pytest.mark.parametrize(
    "content",
    [
        'id;text\n1;"It reads much.\nIt takes images, text, and sound."\n',
        "text\nIt reads much. It takes images; text; and sound.\n",
    ],
)
def test_a_text_that_lists_the_columns_name_is_no_header(content):
    (document,), skipped = read(TableReader(path=write("t.csv", content)))
    assert (len(document), skipped) == (2, {})


def test_a_scene_break_is_no_sentence_and_moves_no_word():
    text = "It rained.\n\n~ * ~\n\nWe left."
    (document,), skipped = read(TextReader(path=write("a.txt", text)))
    assert skipped == {("paragraph", "it has no letter or digit"): 1}
    assert [text[each.start : each.end] for each in places(document)] == ["It rained.", "We left."]


def test_given_shuffles_become_orders_where_they_can():
    versions = ["A b.|C d.|E f.", "E f.|A b.|C d.", "A b.|C d.|E f.", "C d.|A x.|E f."]
    for number, text in enumerate(versions, 1):
        lines = (f"r1-{row} {each}\n" for row, each in enumerate(text.split("|")))
        write(f"corpus/train/r1.perm-{number}", "".join(lines))
    (document,), skipped = read(BarzilayLapataReader(path="corpus"))
    order, other = document.shuffles
    assert (document.split, order) == ("train", (2, 0, 1))
    assert isinstance(other, Document)
    assert skipped == {("shuffle", "it equals the original"): 1}


def test_accidents(accidents):
    documents, _ = read(BarzilayLapataReader(path=accidents / "originals"))
    assert [each.split for each in documents].count("test") == 100 == len(documents) / 2
    with tarfile.open(accidents / "permuted_texts.tar.gz") as archive:
        archive.extractall("corpus", filter="data")
    for file in (accidents / "originals" / "test").iterdir():
        write(Path("corpus", "test", file.name), file.read_bytes())
    documents, skipped = read(BarzilayLapataReader(path="corpus"))
    shuffles = sum(len(each.shuffles) for each in documents if each.split == "test")
    assert len(documents) == 200
    assert 1986 - sum(skipped.values()) <= shuffles <= 1986
