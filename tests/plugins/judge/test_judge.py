"""The judge through the commands, against a stand-in that misbehaves on request."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import coherence_eval
from coherence_eval_plugins.components.scorers.judge import Judge
from tests.builders import rated_rows, write, write_jsonl
from tests.plugins.judge.stand_in import Answer, completion, failure, stand_in

KEY = "sk-test-0123456789abcdef"


def by_number(request):
    """Rate "Boat 7 left." by its number, so that each row shows whose reply it got."""
    return completion(str(int(request.text.split()[1]) % 5 + 1))


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with stand_in(by_number) as running:
        yield running


def arguments(url, count, *flags, **options):
    rows = [
        {"text": f"Boat {n} left. It came back.", "ask": f"Where is {n}?"} for n in range(count)
    ]
    # Its own name keeps a test from what the process has learnt of an earlier server at that port.
    settings = {"url": url, "model": Path.cwd().name, "retries": 0} | options
    sets = [
        part for name, value in settings.items() for part in ("--set", f"scorer.{name}={value}")
    ]
    return ["score", write_jsonl("texts.jsonl", rows), "--model", "judge", *sets, *flags]


@pytest.fixture
def score(cli, server):
    def run(count, *flags, status=0, url=server.url, **options):
        result = cli(*arguments(url, count, "--format", "jsonl", *flags, **options), status=status)
        return list(map(json.loads, result.stdout.splitlines())), result.stderr

    return run


def test_requests_run_at_once_and_each_row_gets_its_own_reply(server, score):
    all_here = threading.Barrier(4, timeout=20)
    server.answer = lambda request: (all_here.wait(), by_number(request))[1]
    rows, said = score(20, concurrency=4)
    assert [row["score"] for row in rows] == [n % 5 + 1 for n in range(20)]
    assert {request.key for request in server.requests} == {KEY}
    for count in ("20 judge requests", "2,000 judge prompt tokens", "60 judge completion tokens"):
        assert count in said
    assert "without usable probabilities" in said


def test_replies_are_kept_until_the_question_changes(server, score):
    first, _ = score(3)
    rows, said = score(4, concurrency=2)
    assert (rows[:3], len(server.requests)) == (first, 4)
    assert "3 judge replies from the cache" in said
    score(4, "--no-cache")
    assert len(server.requests) == 8
    score(4, prompt=write("mine.txt", "\ufeffRate the flow."))
    assert len(server.requests) == 12
    assert server.requests[-1].body["messages"][0]["content"].startswith("Rate the flow.\n")


def test_a_killed_run_goes_on_without_asking_again(server, score):
    stuck, released = threading.Event(), threading.Event()

    def answer(request):
        if request.text.startswith("Boat 5 "):
            stuck.set()
            released.wait(60)
        return by_number(request)

    server.answer = answer
    command = [sys.executable, "-m", "coherence_eval", *arguments(server.url, 9, concurrency=1)]
    with subprocess.Popen(command) as process:
        stuck.wait(60)
        process.kill()
    released.set()
    assert len(server.requests) == 6
    rows, _ = score(9, concurrency=1)
    assert [row["score"] for row in rows] == [n % 5 + 1 for n in range(9)]
    assert [request.text.split()[1] for request in server.requests[6:]] == list("5678")


def test_it_waits_as_long_as_the_server_asks(server, score):
    times = []

    def answer(request):
        times.append(time.monotonic())
        return by_number(request) if times[1:] else failure(429, "Slow down", Retry_After="0.9")

    server.answer = answer
    assert score(1, retries=1)[0][0]["score"] == 1
    assert times[1] - times[0] >= 0.9


@pytest.mark.parametrize(
    ("bad", "reason", "is_asked_again"),
    [
        (
            completion("I would <b>rather</b> not."),
            "no rating: 'I would <b>rather</b> not.'",
            False,
        ),
        (completion(None, refusal="No."), "refused", False),
        (completion("9"), "not from 1 to 5", False),
        (Answer('{"choices": ['), "no chat completion", True),
        (Answer({"choices": []}), "no chat completion", True),
        (failure(400, "The text is too long"), "HTTP 400: 'The text is too long'", True),
        (failure(500, "Oops"), "HTTP 500", True),
    ],
)
def test_one_bad_reply_is_a_null_with_its_reason(server, score, bad, reason, is_asked_again):
    server.answer = lambda request: bad if "Boat 1" in request.text else by_number(request)
    rows, _ = score(3, concurrency=1)
    assert [row["score"] for row in rows] == [1, None, 3]
    assert reason in rows[1]["reason"]
    server.answer = by_number
    assert score(3, concurrency=1)[0][1]["score"] == (2 if is_asked_again else None)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (failure(401, f"Incorrect key: {KEY[:12]}***"), "refuses the key in $OPENAI_API_KEY"),
        (failure(404, "No such model"), "end in /v1"),
        (failure(429, "Quota used up"), "Quota used up"),
        (failure(503, f"Down, {KEY}"), "HTTP 503: 'Down, [key]'"),
        (failure(307, "", Location="/elsewhere"), "redirects"),
    ],
)
def test_a_fault_of_the_server_stops_the_run_and_keeps_its_work(server, score, bad, cause):
    server.answer = lambda request: by_number(request) if "Boat 0" in request.text else bad
    _, said = score(3, concurrency=1, status=2)
    assert cause in said
    assert KEY[:12] not in said
    server.answer, server.requests = by_number, []
    assert [row["score"] for row in score(3)[0]] == [1, 2, 3]
    assert len(server.requests) == 2


def test_a_judge_that_does_not_answer(server, score):
    server.answer = lambda request: (time.sleep(1), by_number(request))[1]
    assert "did not answer within 0.1 seconds" in score(1, timeout=0.1, status=2)[1]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        assert f"the judge at {url} cannot be reached" in score(1, url=url, status=2)[1]


def test_a_judge_that_never_rates_is_given_up(server, score):
    server.answer = lambda _: completion("What a nice text!")
    assert "What a nice text!" in score(50, status=2)[1]
    assert len(server.requests) == 16


def test_it_does_without_the_parameters_that_a_server_refuses(server, score):
    refusals = {
        "max_tokens": failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens'."),
        "logprobs": failure(403, "You are not allowed to request logprobs from this model"),
        "temperature": failure(400, "'temperature' does not support 0"),
    }
    server.answer = lambda r: next((refusals[k] for k in refusals if k in r.body), by_number(r))
    rows, _ = score(3, concurrency=1, **{"parameters.seed": 7})
    assert [row["score"] for row in rows] == [1, 2, 3]
    assert len(server.requests) == 3 + len(refusals)
    sent = {"model", "messages", "max_completion_tokens", "response_format", "seed"}
    assert server.requests[-1].body.keys() == sent


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"url": "127.0.0.1:1"}, "starts with http://"),
        ({"url": f"http://me:{KEY}@127.0.0.1:1/v1"}, "no password"),
        ({"url": f"http://127.0.0.1:1/v1?key={KEY}"}, "no query"),
        ({"prompt": "promt.txt"}, "cannot read the prompt's file"),
        ({"scale": "[5, 1]"}, "lowest and then the highest"),
        ({"key_variable": "HOME"}, "API_KEY"),
    ],
)
def test_bad_options_are_refused_before_any_request(server, score, options, fault):
    _, said = score(1, status=2, **options)
    assert fault in said
    assert KEY not in said
    assert not server.requests


def test_there_is_no_default_address(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    text = write("text.txt", "Boat 1 left. It came back.")
    result = cli("score", text, "--model", "judge", "--set", "scorer.model=m", status=2)
    assert "url: missing" in result.stderr
    assert not server.requests


def test_it_sees_the_paragraphs_and_the_named_column_alone(cli, server, score):
    score(1, context_field="ask")
    assert "\nWhere is 0?\n" in server.requests[0].body["messages"][1]["content"]
    assert "did you mean 'ask'" in score(1, context_field="asks")[0][0]["reason"]

    command = arguments(server.url, 1, "--format", "html")
    write_jsonl(
        "texts.jsonl", [{"text": "Boat 2 left. It **sank**.\n\nNobody knew.", "ask": "Why?"}]
    )
    cli(*command)
    assert [each.text for each in server.requests[1:]] == ["Boat 2 left. It sank.\n\nNobody knew."]
    assert "Why?" not in json.dumps(server.requests[1].body)


def test_ratings_shows_it_no_rating_and_the_key_is_written_nowhere(server, tmp_path):
    rows = [row | {"text": f"Boat {n} left. It sank."} for n, row in enumerate(rated_rows())]
    ratings = {row["text"]: completion(str(row["coherence"])) for row in rows[1:]}
    server.answer = lambda request: ratings.get(request.text, completion(f"Who is {KEY}?"))
    judge = {"name": "judge", "url": server.url, "model": "m", "context_field": "doc"}
    spec = {
        "corpus": {"reader": "table", "path": str(write_jsonl("rated.jsonl", rows))},
        "models": {"judge": {"scorer": judge}},
        "tasks": {"ratings": {}},
    }
    results = coherence_eval.run(spec, out="out", cache=True)
    assert (results.scores[0].value, results.scores[0].n) == (pytest.approx(1), len(rows) - 1)
    assert "Who is [key]?" in results.model_dump_json()
    assert "12 judge requests" in results.model_dump_json()
    assert all("\nd" in each.body["messages"][1]["content"] for each in server.requests)

    kept = Path(os.environ["COH_EVAL_CACHE"])
    files = [each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()]
    for database in kept.rglob("cache.db"):
        with closing(sqlite3.connect(database)) as opened:
            files += [zlib.decompress(row[0]) for row in opened.execute("select value from Cache")]
    assert sum(b"Who is [key]?" in each for each in files) >= 2
    assert not any(KEY.encode() in each for each in files)


def test_it_keeps_a_scorers_contract(server):
    server.answer = lambda request: completion(str(zlib.crc32(repr(request).encode()) % 5 + 1))
    coherence_eval.check_component(Judge(url=server.url, model="conformance"))
