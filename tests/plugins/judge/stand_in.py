"""A stand-in for a chat server, on loopback, whose answers a test or a benchmark dictates."""

import json
import re
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log
from threading import Thread
from typing import NamedTuple


class Request(NamedTuple):
    body: dict
    key: str

    @property
    def text(self):
        """What stands inside the fence."""
        fenced = re.search(r"<(text-\w+)>\n(.*)\n</\1>", self.body["messages"][-1]["content"], re.S)
        return fenced[2]


class Answer(NamedTuple):
    body: dict | str
    status: int = 200
    headers: tuple = ()


def completion(content, tokens=None, finish_reason="stop", **message):
    """`tokens` are strings, or tables of each alternative's probability with the chosen first."""
    tables = [each if isinstance(each, dict) else {each: 1} for each in tokens or ()]
    options = [[{"token": t, "logprob": log(p)} for t, p in each.items()] for each in tables]
    logprobs = {"content": [each[0] | {"top_logprobs": each} for each in options]}
    choice = {
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
        "logprobs": logprobs if tokens else None,
    }
    return Answer({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 3}})


def failure(status, message, **headers):
    named = tuple((name.replace("_", "-"), value) for name, value in headers.items())
    return Answer({"error": {"message": message}}, status, named)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, self.headers["Authorization"].removeprefix("Bearer "))
        self.server.requests.append(request)
        body, status, headers = self.server.answer(request)
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # A client that gave up, or was killed.
            self.send_response(status)
            for header in (("Content-Type", "application/json"), *headers):
                self.send_header(*header)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def stand_in(answer):
    """Yield a server with its `url` and the `requests` so far. Its `answer` can be replaced."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
