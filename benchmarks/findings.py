"""Whether the default's findings stand where the faults are, and spare sound texts.

Its argument is a JSON Lines file. Its rows have either a `better` text, a `worse` one and the
`fault`, a piece of the worse; or a `text` with `errors` as in BooookScore, each with its `spans`.
"""

import json
from collections import Counter
from typing import Any

from sklearn.metrics import roc_auc_score

from benchmarks.common import start
from coherence_eval import Log, TextScore, places, score
from coherence_eval.scoring.texts import as_document

BOOKS = 15


def sentences_at(text: str, pieces: list[str]) -> set[int]:
    """Return the numbers, from 1, of the sentences that the pieces touch."""
    spans = [(at, at + len(each)) for each in pieces if (at := text.find(each)) >= 0]
    return touched(text, spans)


def touched(text: str, spans: list[tuple[int, int]]) -> set[int]:
    own = enumerate(places(as_document("", text, "prose", Log())), 1)
    return {row for row, place in own for a, b in spans if a < place.end and place.start < b}


def marked(text: str, found: TextScore) -> set[int]:
    return touched(text, [(each.start, each.end) for each in found.findings])


def with_neighbours(rows: set[int]) -> set[int]:
    return {row + step for row in rows for step in (-1, 0, 1)}


def on_pairs(rows: list[dict[str, Any]]) -> None:
    sound, faulty = (score([row[side] for row in rows]) for side in ("better", "worse"))
    sides = zip(rows, sound, faulty, strict=True)
    won = Counter(row["kind"] for row, a, b in sides if a.score is not None and a.score > b.score)
    print(f"won {won.total()} of {len(rows)} pairs: {dict(won)}")
    labels = [True] * len(rows) + [False] * len(rows)
    print(f"AUC {roc_auc_score(labels, [each.score for each in (*sound, *faulty)]):.2f}")
    print(f"{sum(bool(each.findings) for each in sound)} sound texts have a finding")
    covered = sum(
        bool(
            marked(row["worse"], own) & with_neighbours(sentences_at(row["worse"], [row["fault"]]))
        )
        for row, own in zip(rows, faulty, strict=True)
        if "fault" in row
    )
    print(f"{covered} faults have a finding on them or beside them")


def on_errors(rows: list[dict[str, Any]]) -> None:
    counts: Counter[str] = Counter()
    for row in rows:
        found = score(row["text"])
        wrong = sentences_at(row["text"], [s for each in row["errors"] for s in each["spans"]])
        own = marked(row["text"], found)
        counts.update(all=found.sentences, wrong=len(wrong), marked=len(own), both=len(wrong & own))
    precision = f"{counts['both'] / counts['marked']:.0%}" if counts["marked"] else "undefined"
    print(
        f"{len(rows)} texts, {counts['all']} sentences: readers marked {counts['wrong']} and the "
        f"model {counts['marked']}; precision {precision}, "
        f"recall {counts['both'] / counts['wrong']:.0%}"
    )


def main() -> None:
    rows = [json.loads(line) for line in start().read_bytes().splitlines()]
    if "errors" in rows[0]:
        on_errors([row for row in rows if row["split"] == "dev"][:BOOKS])
    else:
        on_pairs(rows)


if __name__ == "__main__":
    main()
