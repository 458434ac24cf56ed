"""Tables in every format, as people and programs save them."""

import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
import pandas
import pytest

from coherence_eval import CorpusError, Log
from coherence_eval_plugins.components.readers.table import TableReader
from coherence_eval_plugins.formats import containers
from tests.builders import read, write
from tests.plugins.texts.reading import texts_of

ROWS = [
    {"id": 7, "text": '"Go," she said.\nThe café shut.'},
    {"id": 8, "text": "It rained, hard. **We** left."},
]
EXPECTED = [("7", ['"Go," she said.', "The café shut."]), ("8", ["It rained, hard.", "We left."])]
FRAME = pandas.DataFrame(ROWS)
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def readings(name, content, log=None, **options):
    reader = TableReader(path=write(name, content), **options)
    return list(reader.readings(log or Log(quiet=True)))


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


CELLS = [[" ID", "Text"], *([float(row["id"]), row["text"]] for row in ROWS)]
FORMS = {
    "unicode.txt": FRAME.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "mac.csv": FRAME.to_csv(index=False).replace("\n", "\r"),
    "sep.csv": "\ufeffsep=;\n" + FRAME.to_csv(sep=";", quoting=csv.QUOTE_ALL),
    "pipes.csv": FRAME.to_csv(sep="|"),
    "escaped.csv": FRAME.to_csv(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "padded.csv": 'id, text\n7, """Go,"" she said. The café shut."\n8, "It rained, hard. We left."',
    "fenced.csv": f"```csv\n{FRAME.to_csv(index=False)}```\n",
    "powershell.jsonl": LINES.replace("\n", "\r\n").encode("utf-16"),
    "noted.jsonl": f"// An export\n{LINES}",
    "lines.json": LINES,
    "array.jsonl": json.dumps(ROWS),
    "array.json": json.dumps(ROWS, indent=2),
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"version": 1, "answers": ROWS}, indent=1),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    **{f"{way}.json": FRAME.to_json(orient=way) for way in ("columns", "index", "split", "table")},
    "t.jsonl.gz": gzip.compress(LINES.encode()),
    "t.csv.bz2": bz2.compress(FRAME.to_csv().encode()),
    "t.json.xz": lzma.compress(json.dumps(ROWS).encode()),
    "t.parquet": FRAME.to_parquet(),
    "t.xlsx": workbook([["About"]], [["My export"], [], *CELLS, [None, None]]),
    "sheet.dat": workbook(CELLS),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_rows(name):
    found = readings(name, FORMS[name], id_field="id")
    assert [(each.document.id, texts_of(each.document)) for each in found] == EXPECTED
    assert not any(each.problem or each.warnings for each in found)


def test_other_sheets_are_counted():
    log = Log(quiet=True)
    assert len(readings("t.xlsx", workbook(CELLS, CELLS, []), log)) == 2
    assert [(each.what, each.count) for each in log.skipped] == [("sheet", 1)]


@pytest.mark.parametrize("path", ["messages.-1.content", "messages.1.content", "a.b", "Reply.TEXT"])
def test_a_path_leads_into_a_chat_log(path):
    text = "It shut. We left."
    row = {
        "messages": [{"content": "Why?"}, {"content": text}],
        "a.b": text,
        "reply": {"text": text},
    }
    (found,) = readings("t.jsonl", json.dumps(row), text_field=path)
    assert texts_of(found.document) == ["It shut.", "We left."]


def test_a_column_that_no_row_has_is_a_mistake_and_paths_are_offered():
    with pytest.raises(CorpusError, match=r"no column 'text'.*'messages\.-1\.content'"):
        readings("t.jsonl", '{"messages": [{"content": "Hi."}]}\n' * 3)


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_stray_quote_loses_no_row(delimiter):
    texts = ['"We won" he said.', '"Go. It is late.', "It rained.", 'A 5" nail. It bent.']
    lines = "".join(f"{number}{delimiter}{text}\n" for number, text in enumerate(texts))
    found = readings("t.txt", f"id{delimiter}text\n{lines}")
    assert [each.document.raw for each in found] == texts


@pytest.mark.parametrize(("name", "delimiter", "count"), [("t.tsv", "\t", 3), ("t.csv", ",", 1)])
def test_a_doubt_about_quotes_names_the_lines(name, delimiter, count):
    content = 'id|text\n1|"Go. It is late.\n2|It rained.\n3|It said open."\n'.replace(
        "|", delimiter
    )
    found = readings(name, content, log := Log(quiet=True))
    assert len(found) == count
    assert "lines 2 to 4" in found[0].warnings[0]
    assert "lines 2 to 4" in log.warnings[0]


def test_a_quoted_text_with_commas_on_each_line_raises_no_doubt():
    (found,) = readings("t.csv", 'id,text\n1,"Yes, we won.\nSo, we left.\nIt cost 1,200 pounds."')
    assert (len(found.document), found.warnings) == (3, ())


@pytest.mark.parametrize(
    ("name", "bad", "words"),
    [
        ("t.jsonl", b'{"text": NaN}', "missing"),
        ("t.jsonl", b'{"error": "timeout"}', "no 'text'"),
        ("t.jsonl", b'{"text": ["a"]}', "not a string"),
        ("t.jsonl", b'{"text": "Cut \\ud83d"}', "half of a character"),
        ("t.jsonl", b'{"text": "Caf\xe9."}', "not utf-8"),
        ("t.jsonl", b'{"text": "Cut off', "not JSON"),
        pytest.param("t.jsonl", b'{"text": "' + b"a" * 16_000_001 + b'"}', "limit", id="line"),
        ("t.csv", b"2,Caf\xe9.", "not utf-8"),
        ("t.csv", b"2,Hi, there.", "in quotes"),
        ("t.csv", b'2,"Hi, there" he said.', "quote"),
        pytest.param("t.csv", b"2," + b"a " * 1_000_001, "2,000,000 characters", id="cell"),
    ],
)
@pytest.mark.parametrize("at", [0, 1])
def test_a_bad_row_gets_a_reason_and_the_rest_are_read(name, bad, words, at):
    header, good = (
        ([b"id,text"], b"1,Go. Run.") if name == "t.csv" else ([], b'{"text": "Go. Run."}')
    )
    rows = [good, good]
    rows.insert(at, bad)
    found = readings(name, b"\n".join(header + rows))
    assert words in found.pop(at).problem
    assert [len(each.document) for each in found] == [2, 2]


def test_a_row_may_hold_a_pair():
    path = write("t.csv", "better,worse,kind\nA. Go.,Go. A.,x\n")
    documents, _ = read(TableReader(path=path, text_field="text"))  # As a stored spec has it.
    assert [(each.id, each.source, dict(each.fields)) for each in documents] == [
        (f"1/{side}", "1", {"kind": "x", "side": side, "pair": "1"}) for side in ("better", "worse")
    ]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.xlsx", FORMS["t.xlsx"][:500], "damaged"),
        ("t.parquet", FORMS["t.parquet"][:-20], "damaged Parquet"),
        ("t.json", '[{"text": "Hi."},\n{"text"', "line 2 is not JSON"),
        ("t.jsonl.gz", gzip.compress(b"\n" * 2**21), "more than 1 MB"),
    ],
    ids=["xlsx", "parquet", "json", "gz"],
)
def test_a_table_that_cannot_be_read_is_refused(name, content, words, monkeypatch):
    monkeypatch.setattr(containers, "MAX_TABLE_BYTES", 2**20)
    with pytest.raises(CorpusError, match=words):
        read(TableReader(path=write(name, content)))


def test_a_table_that_swells_too_much_is_refused_before_its_first_row():
    (found,) = readings("t.jsonl.gz", gzip.compress(LINES.encode() + b"\n" * 2**26, 4))
    assert "200 times its size" in found.problem
