"""The rows of `score`: batches with bad texts, findings, copied columns and gates."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

from coherence_eval import ModelError, load_model
from coherence_eval.catalog.catalog import MODEL, Catalog
from coherence_eval.scoring.gates import refuse_a_fallback
from tests.builders import write, write_jsonl

GOOD = "The mill shut. The mill was sold."
POOR = "The mill shut. Penguins dive deep."
CHEAP = ("--model", "word-overlap")
CRITIC = """
import numpy as np

class Critic(Scorer):
    "Finds fault with penguins."
    name = "critic"

    def score(self, document, orders):
        return np.zeros(len(orders))

    def assess(self, document):
        rows = [i for i, each in enumerate(document.sentences) if "Penguins" in each.words]
        found = [Weakness(kind="stray", first=i, last=i, message="Off topic.", confidence=0.9)
                 for i in rows]
        return Assessment(aspects={"topic": -float(len(rows))}, weaknesses=found)

@hookimpl
def coh_eval_components():
    return [Critic]
"""


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_table_survives_its_rows_and_ends_with_the_counts(cli):
    texts = [None, GOOD, "", "One.", 3, "Go. " * 500_001, "门开了。他来了。"]
    write_jsonl("t.jsonl", [{"text": each} for each in texts])
    result = cli("score", "t.jsonl", *CHEAP, "--format", "jsonl")
    found = rows(result)
    assert [each["score"] is None for each in found] == [True, False, True, True, True, True, False]
    reasons = ("missing", "", "empty", "one sentence", "not a string", "2,000,000", "")
    assert all(words in (each["reason"] or "") for each, words in zip(found, reasons, strict=True))
    assert [bool(each["warnings"]) for each in found] == [False] * 6 + [True]
    assert "another language" in found[-1]["warnings"][0]
    assert result.stderr.splitlines()[-1].startswith(
        "Scored 2 of 7 texts, 1 with a warning, 5 with"
    )


def test_a_folder_survives_its_files_and_passes_over_the_systems(cli):
    files = {"a.md": GOOD, "b.txt": b"Caf\xe9. Tea.", "c.pdf": "%PDF-1", "d.png": b"\x89PNG"}
    hidden = [".DS_Store", "Thumbs.db", "desktop.ini", "~$a.docx", "a.md~", "__MACOSX/a", ".git/a"]
    for name, content in (files | dict.fromkeys(hidden, GOOD)).items():
        write(f"texts/{name}", content)
    for _ in range(2):  # The second run finds the first one's output in the folder.
        cli("score", "texts", *CHEAP, "--format", "csv", "--out", "texts/scores.csv")
    with open("texts/scores.csv") as file:  # noqa: PTH123
        found = {row["id"]: bool(row["reason"]) for row in csv.DictReader(file)}
    assert found == {"a.md": False, "b.txt": True, "c.pdf": True, "d.png": True}
    assert "not utf-8" in cli("score", "texts/b.txt", *CHEAP, status=2).stderr
    assert "one of the inputs" in cli("score", "texts", "--out", "texts/a.md", status=2).stderr


def run_command(*arguments, **options):
    command = [sys.executable, "-m", "coherence_eval", "score", *arguments, *CHEAP]
    return subprocess.run(command, stderr=subprocess.PIPE, **options)


def test_a_named_field_makes_a_table_of_standard_input_under_any_encoding():
    table = f"key\ttext\n橋\t{GOOD}\n".encode()
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run_command("-", "--id-field", "key", input=table, stdout=subprocess.PIPE, env=windows)
    assert (done.returncode, done.stdout.split()[-1]) == (0, rb"\u6a4b")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_disk_is_named():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = run_command(write("a.txt", GOOD), stdout=full)
    assert done.returncode == 2
    assert done.stderr.decode() == "Error: cannot write the output: No space left on device\n"


def test_a_table_that_is_read_as_a_text_says_so(cli):
    (row,) = rows(cli("score", write("a.txt", f"id\ttext\n1\t{GOOD}"), *CHEAP, "--format", "jsonl"))
    assert "--text-field" in row["warnings"][0]


def test_findings_stand_in_every_format_at_their_place(cli, install_plugin):
    install_plugin("critic", CRITIC)
    text = "# The mill\r\n\r\n- It shut. **Penguins** dive deep.\r\n"
    write("essays/a.md", "One.")
    write("essays/b.md", text.encode())
    arguments = ("score", "essays", "--model", "critic", "--format")
    for _ in range(2):  # The second time, it comes from the cache.
        _, row = rows(cli(*arguments, "jsonl"))
        (finding,) = row["findings"]
        assert text[finding["start"] : finding["end"]] == "Penguins** dive deep."
        assert (finding["line"], finding["kind"], row["aspects"]) == (3, "stray", {"topic": -1})
    assert "\nessays/b.md:3:14: Off topic. [stray, 90%]\n" in cli(*arguments, "table").stdout
    table = list(csv.DictReader(io.StringIO(cli(*arguments, "csv").stdout)))
    assert list(table[0])[:6] == ["id", "score", "sentences", "model", "reason", "percentile"]
    assert [each["aspects.topic"] for each in table] == ["", "-1.0"]
    assert json.loads(table[1]["findings"]) == row["findings"]


@pytest.mark.usefixtures("spacy_model")
def test_findings_take_the_place_of_weak_links(cli, install_plugin):
    install_plugin("critic", CRITIC)
    write("a.txt", f"{GOOD} {GOOD} {POOR}")
    assert "WEAK" in cli("score", "a.txt", *CHEAP, "--explain").stdout
    shown = cli("score", "a.txt", "--model", "critic", "--explain").stdout
    assert ("WEAK" in shown, "a.txt:1:84: Off topic." in shown) == (False, True)


def test_columns_are_copied_and_stay_text(cli):
    cells = {"id": "@id\x1b[2J", "text": GOOD, "model": "=1+1", "meta": {"tags": ["a"]}}
    write_jsonl("t.jsonl", [cells, {"id": "b"}])
    arguments = ("score", "t.jsonl", *CHEAP, "--id-field", "id", "--keep", "model", "--keep")
    first, second = rows(cli(*arguments, "meta.tags", "--format", "jsonl"))
    assert (first["model"], first["input.model"], first["meta.tags"]) == (CHEAP[1], "=1+1", ["a"])
    assert second["input.model"] is None
    row, _ = csv.DictReader(io.StringIO(cli(*arguments, "meta.tags", "--format", "csv").stdout))
    assert (row["id"][:4], row["input.model"], row["meta.tags"]) == ("'@id", "'=1+1", '["a"]')
    assert "\x1b" not in cli(*arguments, "text").stdout
    assert "no column 'mdoel'" in cli(*arguments, "mdoel", status=2).stderr


@pytest.mark.parametrize(
    ("texts", "flags", "status"),
    [
        ([GOOD, POOR], ["--fail-under", "0.1"], 0),
        ([GOOD, POOR, POOR, POOR, POOR], ["--fail-under", "0.11"], 1),
        ([GOOD, None], ["--fail-under", "0.1"], 0),
        ([GOOD, None], ["--fail-under", "0.1", "--max-unscored", "0"], 1),
        ([GOOD, None], ["--max-unscored", "1"], 0),
        ([GOOD, None], ["--max-unscored", "49%"], 1),
        ([GOOD, None], ["--max-unscored", "0.5"], 0),
        ([None, "One."], ["--fail-under", "-9"], 1),
        ([GOOD], ["--fail-under", "nan"], 2),
        ([GOOD], ["--max-unscored", "some"], 2),
    ],
)
def test_a_gate_sets_the_exit_status(cli, texts, flags, status):
    write_jsonl("t.jsonl", [{"text": each} for each in texts])
    result = cli("score", "t.jsonl", *CHEAP, *flags, "--format", "jsonl", status=status)
    assert len(rows(result)) == (0 if status == 2 else len(texts))
    assert ("The gate failed" in result.stderr) == (status == 1)


def test_a_gate_refuses_a_model_that_stands_in():
    catalog, other = Catalog.installed(), load_model("word-overlap")
    (default,) = (each.name for each in catalog.offers(MODEL) if "default" in each.value.aliases)
    with pytest.raises(ModelError, match=f"stands in for {default}"):
        refuse_a_fallback("default", other, catalog)
    assert refuse_a_fallback("word-overlap", other, catalog) is None


def test_the_summary_is_the_mean_and_keeps_out_of_a_programs_rows(cli):
    write_jsonl("t.jsonl", [{"text": each} for each in (GOOD, POOR, None)])
    result = cli("score", "t.jsonl", *CHEAP, "--summary", "--format", "jsonl")
    mean = f"of 2 texts: {sum(each['score'] or 0 for each in rows(result)) / 2:.3f} (95% interval"
    assert mean in result.stderr
    assert mean in cli("score", "t.jsonl", *CHEAP, "--summary").stdout
