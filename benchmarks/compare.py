"""How often `compare` cries wolf, whether it sees damage, and what its statistics cost.

Give a JSON Lines file of texts, and then a model's name if not the default.
"""

import json
import random
import sys
import time
from dataclasses import replace
from pathlib import Path

import coherence_eval
from benchmarks.common import hold_to_one_core
from coherence_eval.comparing import wording
from coherence_eval.comparing.sides import slimmed
from coherence_eval.comparing.texts import System, compare_texts

HALVINGS = 200


def false_alarms(texts, *, as_pairs: bool) -> int:
    found = 0
    for seed in range(HALVINGS):
        mixed = random.Random(seed).sample(texts, len(texts))
        halves = [mixed[::2], mixed[1::2]]
        if as_pairs:
            halves = [[replace(each, id=str(i)) for i, each in enumerate(own)] for own in halves]
        contrast = compare_texts(System("a", halves[0]), System("b", halves[1]))
        found += contrast.verdict != "undecided"
    return found


def shuffled(sentences, _other, rng):
    return rng.sample(sentences, len(sentences))


def spliced(sentences, other, _rng):
    half = (len(sentences) + 1) // 2
    return [*sentences[:half], *other[-half:]]


def main() -> None:
    hold_to_one_core()
    path, model = [*sys.argv[1:], "default"][:2]
    raw = [json.loads(line)["text"] for line in Path(path).read_bytes().splitlines()]
    began = time.process_time()
    rows = coherence_eval.score(raw, model=model)
    scoring, texts = time.process_time() - began, list(map(slimmed, rows))
    print(f"{len(texts):,} texts by {rows[0].model}")
    for as_pairs, how in ((False, "two groups"), (True, "pairs")):
        count = false_alarms(texts, as_pairs=as_pairs)
        print(f"random halves as {how}: a difference in {count} of {HALVINGS}")

    prose = [[each.text for each in row._document.sentences] for row in rows]
    for damage in (shuffled, spliced):
        rng, copy = random.Random(0), list(texts)
        chosen = rng.sample(range(len(texts)), len(texts) // 5)
        damaged = ["\n".join(damage(prose[row], prose[row - 1], rng)) for row in chosen]
        scores = coherence_eval.score(damaged, model=model, sentences="lines")
        for row, score in zip(chosen, scores, strict=True):
            copy[row] = replace(slimmed(score), id=texts[row].id)
        began = time.process_time()
        contrast = compare_texts(System("a", texts), System("b", copy))
        seconds = time.process_time() - began
        print(f"a fifth {damage.__name__}: {contrast.verdict}.", next(wording.evidence(contrast)))
    print(f"the statistics take {seconds:.2f} s, {seconds / scoring:.1%} of one side's scoring")


if __name__ == "__main__":
    main()
