"""The judge with 8 requests at once against one at a time, and again from the cache.

The server is a stand-in on loopback that takes a fixed time over each reply. It needs no corpus.
"""

import os
import time
from tempfile import TemporaryDirectory

import coherence_eval
from tests.plugins.judge.stand_in import completion, stand_in

TEXTS, DELAY = 64, 0.25


def answer(_request):
    time.sleep(DELAY)
    return completion("4", [{"4": 0.7, "3": 0.3}])


def seconds(server, concurrency: int, batch: str, count: int = TEXTS) -> float:
    options = {"url": server.url, "model": "stand-in", "concurrency": concurrency}
    model = coherence_eval.load_model("judge", {f"scorer.{k}": v for k, v in options.items()})
    texts = [f"Boat {number} left {batch}. It came back." for number in range(count)]
    began = time.perf_counter()
    assert all(each.score for each in coherence_eval.score(texts, model=model))
    return time.perf_counter() - began


def main() -> None:
    with TemporaryDirectory() as cache, stand_in(answer) as server:
        os.environ["COH_EVAL_CACHE"] = cache
        seconds(server, 1, "first", count=1)  # The libraries load here.
        one, eight = seconds(server, 1, "today"), seconds(server, 8, "yesterday")
        asked = len(server.requests)
        again = seconds(server, 8, "today")
        print(f"{TEXTS} texts, {DELAY} s for each reply")
        print(f"one at a time: {one:.2f} s")
        print(f"8 at once: {eight:.2f} s, which is {one / eight:.1f} times as fast")
        print(f"again: {again:.2f} s, with {len(server.requests) - asked} requests")


if __name__ == "__main__":
    main()
