"""`coh-eval compare` on texts. Under `length`, a text's score is minus its number of sentences."""

import json
import random
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval.comparing.contrast import Contrast
from coherence_eval.comparing.texts import System, Text, compare_texts
from tests.browsing import MARKUP, WIDTHS, chromium, opened
from tests.builders import ROOT, shared_data, write, write_jsonl


def text(sentences):
    return " ".join(f"The tide rose {number} feet." for number in range(sentences))


def table(name, sizes, **columns):
    pairs = sizes.items() if isinstance(sizes, dict) else sizes
    return write_jsonl(name, [{"id": key, "text": text(size), **columns} for key, size in pairs])


@pytest.fixture
def compare(cli):
    def run(*arguments, model="length", status=0):
        chosen = ["--model", model] if model else []
        result = cli("compare", *arguments, *chosen, "--format", "json", status=status)
        return json.loads(result.stdout or "null"), result.stderr

    return run


@pytest.fixture
def old():
    return table("old.jsonl", {key: 2 + key % 7 for key in range(20)})


@pytest.fixture
def new():
    """Twelve texts lose 2 and two gain 1. Its rows stand in another order."""
    growth = [2] * 12 + [-1] * 2 + [0] * 6
    return table("new.jsonl", {key: 2 + key % 7 + growth[key] for key in reversed(range(20))})


def test_it_pairs_by_id_and_the_gate_fails_one_way(cli, compare, old, new):
    found, said = compare(old, new, "--fail-if-worse", status=1)
    score = found["measures"][0]
    assert (found["verdict"], found["paired_by"]) == ("worse", "id")
    assert score["low"] < score["difference"] == pytest.approx(-22 / 20)
    assert score["difference"] < score["high"] < 0
    assert (score["wins"], score["ties"], score["losses"]) == (2, 6, 12)
    assert [each["difference"] for each in found["changes"]] == [-2] * 10 + [1] * 2
    assert "The gate failed: B is worse than A." in said
    assert compare(new, old, "--fail-if-worse")[0]["verdict"] == "better"
    printed = cli("compare", old, new, "--model", "length").stdout
    for words in ("B is less coherent than A", "-1.10", "20 pairs matched by id", "fell most"):
        assert words in printed


@pytest.mark.parametrize("flags", [(), ("--unpaired",)])
def test_a_file_against_itself(compare, old, flags):
    found, _ = compare(old, old, "--fail-if-worse", *flags, model="word-overlap")
    assert [(each["difference"], each["p"]) for each in found["measures"]] == [(0, 1)] * 2


def test_missing_repeated_and_unscored_texts_are_counted_and_named(cli, compare):
    a = table("a.jsonl", [("x", 2), ("x", 4), ("y", 2), ("gone", 2), ("short", 2)])
    b = table("b.jsonl", [("x", 5), ("y", 2), ("fresh", 2), ("short", 1)])
    found, said = compare(a, b, "--fail-if-worse")
    assert (found["measures"][0]["difference"], found["measures"][0]["n"]) == (-1, 2)
    assert (found["a"]["unmatched"], found["a"]["repeated"]) == (["gone"], ["x"])
    assert found["b"]["unscored"] == [{"id": "short", "reason": "the text has only one sentence"}]
    for words in ("Only B has 1 id, left out: fresh", "A repeats 1 id", "With only 2 pairs"):
        assert words in said
    assert "in B, 1 of 4 texts have no score" in compare(a, b, "--max-unscored", 0, status=1)[1]
    none = table("none.jsonl", {"x": 1, "y": 0})
    assert "(the text is empty): y." in compare(a, none, status=2)[1]
    assert "in B, no text has a score" in compare(a, none, "--fail-if-worse", status=1)[1]
    assert "only one sentence" in compare(a, none, status=2)[1]


def test_what_is_paired_by_what(compare, old):
    def paired_by(a, b, *flags):
        return compare(a, b, *flags)[0]["paired_by"]

    rows = [{"prompt": f"p{size}", "text": text(size)} for size in range(2, 9)]
    bare, fewer = write_jsonl("bare.jsonl", rows), write_jsonl("fewer.jsonl", rows[1:])
    assert paired_by(bare, bare) == "row"
    assert paired_by(bare, fewer) is None
    assert paired_by(bare, old) is None
    assert paired_by(bare, fewer, "--id-field", "prompt") == "id"
    assert paired_by(old, table("others.jsonl", dict.fromkeys(range(18, 40), 3))) is None
    from_pandas = write("b.csv", " ID ,text\n" + "".join(f"{k}.0,{text(2)}\n" for k in range(20)))
    assert paired_by(old, from_pandas) == "id"
    for name, size in {"a/one.md": 2, "a/two.txt": 3, "b/two.txt": 6, "b/one.md": 2}.items():
        write(name, text(size))
    assert compare("a", "b")[0]["changes"] == [
        {"id": "two.txt", "a": -3, "b": -6, "difference": -3}
    ]
    assert compare("a/one.md", "b/two.txt")[0]["measures"][0]["difference"] == -4


def test_one_table_and_its_column_of_systems(compare, old, new):
    parts = {"v1": old, "v2": new}
    rows = [
        json.loads(line) | {"by": name}
        for name, file in parts.items()
        for line in file.read_text().splitlines()
    ]
    both = [write_jsonl("both.jsonl", rows), "--system-field", "by"]
    assert compare(*both)[0]["measures"] == compare(old, new)[0]["measures"]
    write_jsonl("both.jsonl", [*rows, rows[0] | {"by": "v3"}, rows[0] | {"by": None}])
    assert "has 3 (v1, v2, v3)" in compare(*both, status=2)[1]
    assert "no row has the by 'v22'" in compare(*both, "--systems", "v1", "v22", status=2)[1]
    found, said = compare(*both, "--systems", "v2", "v1")
    assert (found["a"]["name"], found["verdict"]) == ("v2", "better")
    assert "left out 1 row: its by is empty" in said


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_saved_scores_stand_for_their_texts_under_one_model(cli, compare, old, new, form):
    def saved(file, model):
        out = f"{model}-{file.stem}.{form}"
        cli("score", file, "--model", model, "--id-field", "id", "--format", form, "--out", out)
        return out

    expected, baseline = compare(old, new)[0]["measures"][0], saved(old, "length")
    assert compare(baseline, new)[0]["measures"][0] == expected
    assert compare(baseline, saved(new, "length"), model=None)[0]["measures"][0] == expected
    other = saved(new, "word-overlap")
    assert "scale of its own" in compare(baseline, other, model=None, status=2)[1]
    assert "scale of its own" in compare(baseline, new, model="word-overlap", status=2)[1]
    write(baseline, Path(baseline).read_text().replace("-3.0", '"much"'))
    assert "its score is faulty" in compare(baseline, new, status=2)[1]


def test_it_says_where_the_interval_and_p_disagree(cli):
    a, b = table("a.jsonl", dict.fromkeys("xyz", 2)), table("b.jsonl", {"x": 3, "y": 4, "z": 5})
    printed = cli("compare", a, b, "--model", "length", "--fail-if-worse").stdout
    assert "No difference" in printed
    assert "The interval and p disagree" in printed


def test_each_aspect_is_compared():
    def system(flow):
        own = {"model": "m", "score": 0.0}
        aspects = [{"flow": flow + key % 3, "focus": key % 2} for key in range(12)]
        texts = [Text(id=str(k), sentences=k, aspects=a, **own) for k, a in enumerate(aspects)]
        return System("it", texts)

    found = compare_texts(system(0), system(-1))
    assert found.verdict == "undecided"
    verdicts = [("score", "undecided"), ("flow", "worse"), ("focus", "undecided")]
    assert [(each.name, each.verdict) for each in found.measures] == verdicts * 2


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ("old.jsonl old.jsonl old.jsonl", "give two sets"),
        ("old.jsonl absent.jsonl", "absent.jsonl"),
        ("old.jsonl", "system"),
        ("old.jsonl old.jsonl --out old.jsonl --format json", "one of the inputs"),
        ("old.jsonl old.jsonl --out table.txt", "--format json or"),
    ],
)
def test_slips(cli, old, arguments, fault):
    assert fault in cli("compare", *arguments.split(), "--model", "length", status=2).stderr


def test_the_page(cli, old):
    rows = [{"id": MARKUP + "x" * 200, "text": f"It began. `{MARKUP}` came. {'y' * 200} left."}]
    a = write_jsonl("a.jsonl", [rows[0] | {"text": text(2)}, *map(json.loads, old.open())])
    b = write_jsonl("b.jsonl", [*rows, *map(json.loads, old.open())])
    assert "No difference" in cli("compare", a, b, "--model", "length", "--out", "p.html").stdout
    with chromium() as browser:
        for width in WIDTHS:
            with opened(browser, "p.html", width) as page:
                assert "No difference" in page.inner_text(".lead")
                assert MARKUP in page.inner_text("summary")
                assert page.locator(".pair p").all_inner_texts() == [text(2), rows[0]["text"]]


def test_the_stored_json_still_opens():
    stored = json.loads((ROOT / "tests" / "stored" / "contrast-1.json").read_bytes())
    assert json.loads(Contrast.model_validate(stored).as_json()) == stored


@pytest.fixture(scope="module")
def answers():
    lines = (shared_data("assistant") / "falcon-7b-instruct.jsonl").read_bytes().splitlines()
    return list(map(json.loads, lines[:300]))


def test_random_halves_of_real_answers_seldom_differ(answers):
    scores = coherence_eval.score([row["text"] for row in answers], model="word-overlap")
    texts = [Text(id=e.id, model=e.model, score=e.score, sentences=e.sentences) for e in scores]
    found = 0
    for seed in range(200):
        own = random.Random(seed).sample(texts, len(texts))
        found += compare_texts(System("a", own[::2]), System("b", own[1::2])).verdict != "undecided"
    assert 0 < found <= 16


def test_the_gate_fails_where_a_fifth_of_real_answers_is_damaged(compare, answers):
    def spliced(number, row):
        own, other = (each["text"].split(". ") for each in (row, answers[number - 1]))
        return row | {
            "text": ". ".join(x for pair in zip(own, other * 99, strict=False) for x in pair)
        }

    damaged = [row if number % 5 else spliced(number, row) for number, row in enumerate(answers)]
    files = write_jsonl("a.jsonl", answers), write_jsonl("b.jsonl", damaged)
    assert "B is worse" in compare(*files, "--fail-if-worse", model="word-overlap", status=1)[1]
