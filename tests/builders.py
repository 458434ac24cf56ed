"""Small documents, files and specs for the tests. Every text here is invented."""

import json
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from coherence_eval import Document, Log, Relation, Sentence, Span
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.scoring.texts import as_document
from coherence_eval.spec import load_spec

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "plugins" / "coherence_eval_plugins" / "sample"
SPECS = ROOT / "tasks" / "coherence_eval_tasks" / "specs"

_WORDS = "boat boats rope harbour sail sailing tide gull net crew wind the of and".split()
_SENSES = [
    ("Comparison.Contrast",),
    ("Comparison.Concession.Arg2-as-denier",),
    ("Expansion.Conjunction", "Temporal.Synchronous"),
    ("Contingency",),
    ("EntRel",),
]


def absent(reason):
    """Skip a test for want of data or a program. In CI, which must have them all, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_data(name):
    """Return the folder of a corpus that is kept outside the repository."""
    folder = ROOT.parent / "shared" / "data" / name
    if not folder.is_dir():
        absent(f"needs the corpus in ../shared/data/{name}")
    return folder


def random_document(seed, most_sentences=9):
    """Return a document with overlapping, discontinuous and backward relations."""
    rng = random.Random(seed)
    sentences = []
    for _ in range(rng.randint(2, most_sentences)):
        size = rng.randint(1, 7)
        sentences.append(
            Sentence(
                tuple(rng.choices(_WORDS, k=size)),
                tags=tuple(rng.choices(["NOUN", "PROPN", "VERB", "ADV", "DET"], k=size)),
                heads=(-1,) * size,
                labels=tuple(rng.choices(["nsubj", "obj", "nmod"], k=size)),
            )
        )

    def argument():
        spans = []
        for row in rng.choices(range(len(sentences)), k=rng.choice([1, 1, 2])):
            start = rng.randrange(len(sentences[row].words))
            spans.append(Span(row, start, rng.randint(start + 1, len(sentences[row].words))))
        return tuple(sorted(spans))

    relations = tuple(
        Relation(type="Implicit", senses=rng.choice(_SENSES), arg1=argument(), arg2=argument())
        for _ in range(rng.randint(0, 2 * len(sentences)))
    )
    return Document(f"random-{seed}", tuple(sentences), relations=relations)


def random_orders(size, seed, count=5):
    rng = np.random.default_rng(seed)
    return np.array([np.arange(size), *(rng.permutation(size) for _ in range(count))])


def written_in(document, order):
    """Write the document out in this order, without the code under test."""
    order = list(order)

    def moved(spans):
        return tuple(sorted(Span(order.index(s), start, end) for s, start, end in spans))

    relations = [replace(r, arg1=moved(r.arg1), arg2=moved(r.arg2)) for r in document.relations]
    sentences = tuple(document.sentences[old] for old in order)
    return Document("rewritten", sentences, relations=tuple(reversed(relations)))


def nouns(*sentences, **fields):
    """Return a document whose words are all nouns."""
    words = [tuple(sentence.split()) for sentence in sentences]
    tagged = tuple(Sentence(own, tags=("NOUN",) * len(own)) for own in words)
    return Document(fields.pop("id", "text"), tagged, **fields)


def raw_text(content):
    return as_document("text", content, "prose", Log())


def measures(output):
    """Return the percentages that `test-parser` printed, by name."""
    return {m[1]: float(m[2]) for m in re.finditer(r"^(\w.*?)  +([\d.]+) ", output, re.MULTILINE)}


def rows_of(features):
    """Return each order's features that are not 0, by name."""
    return [
        {name: value for name, value in zip(features.names, row, strict=True) if value}
        for row in features.values.tolist()
    ]


def spec(corpus=None, models=None, **shuffle):
    return {
        "corpus": corpus or {"name": "sample"},
        "models": models or {"grid": {"preset": "entity-grid"}},
        "tasks": {"shuffle": shuffle},
    }


def build_model(**table):
    return load_spec(spec(models={"it": table}), Catalog.installed()).models["it"]


def accuracies(results):
    return {s.model: s.value for s in results.scores if s.metric == "accuracy" and not s.slice}


def read(reader):
    """Return a reader's documents, and its counts of what it left out by (what, reason)."""
    log = Log()
    documents = list(reader.read(log))
    return documents, {(each.what, each.reason): each.count for each in log.skipped}


def words_in(document, spans):
    return " | ".join(" ".join(document.sentences[s].words[a:b]) for s, a, b in spans)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def conllu(*sentences, tag="NOUN"):
    """Return CoNLL-U in which each sentence's first word is its subject."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            head, label = (0, "nsubj") if number == 1 else (1, "obj")
            lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def pdtb_row(kind="Implicit", sense="Expansion.Conjunction", arg1="", arg2="", **columns):
    """Return a line of the annotator format. Other columns are given as c27="Rejected"."""
    fields = {0: kind, 8: sense, 14: arg1, 20: arg2} | {int(k[1:]): v for k, v in columns.items()}
    return "|".join(fields.get(column, "") for column in range(34)) + "\n"


def task_spec(task, models=None, **options):
    return spec(models=models) | {"tasks": {task: options}}


def rated_rows():
    """Four groups by three systems. Better rated texts repeat their nouns more."""
    nouns = "harbour rope tide gull net crew wind mast keel dock".split()
    rows = []
    for group in range(4):
        for system, rating in zip("abc", (1 + group % 2, 3, 5 - group // 3), strict=True):
            step = {"a": 2, "b": 1, "c": 0}[system]
            places = [group + step * i for i in range(2 + (group + rating) % 3)]
            text = " ".join(f"The {nouns[p % 10]} hit the {nouns[(p + 1) % 10]}." for p in places)
            rows.append({"text": text, "coherence": rating, "doc": f"d{group}", "system": system})
    return rows


def write_jsonl(path, rows):
    return write(path, "".join(json.dumps(row) + "\n" for row in rows))
