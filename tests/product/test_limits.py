"""Each limit in docs/limits.md, just past its edge, under a cap on memory and time."""

import json
import resource
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.builders import conllu, write

MOST_BYTES, MOST_SECONDS = 1 << 30, 30


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def refusal(*arguments):
    command = [sys.executable, "-m", "coherence_eval", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped, timeout=120)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    return done.stderr


def spec_of(corpus, tasks="shuffle.folds = 2", models='m.scorer = "length"'):
    return write("spec.toml", f"[corpus]\n{corpus}\n[models]\n{models}\n[tasks]\n{tasks}")


LONG = ("A word. " * 250_001)[:2_000_001]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.txt", LONG, "2,000,000 characters"),
        ("t.txt", "Go.\n\n" * 100_001, "100,000 sentences"),
        ("t.txt", "It starts.\n\n" + "Word " * 5_001, "5,000 words"),
    ],
    ids=["characters", "sentences", "words"],
)
def test_a_text(name, content, words):
    assert words in refusal("score", write(name, content), "--model", "length")


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.jsonl", json.dumps({"text": LONG})), ("t.csv", f"text\n{LONG}")],
    ids=["jsonl", "csv"],
)
def test_a_row_of_a_corpus(name, content):
    spec = spec_of(f'reader = "table"\npath = "{write(name, content)}"')
    assert "2,000,000 characters" in refusal("run", spec)


def test_the_sentences_of_an_annotated_document():
    write("t.conllu", conllu(*["word"] * 100_001))
    assert "100,000 sentences" in refusal("run", spec_of('reader = "conllu"\npath = "t.conllu"'))


def test_the_sentences_for_insertion():
    for name in "ab":
        write(f"texts/{name}.txt", f"Go {name}z.\n\n" * 401)
    spec = spec_of('reader = "text"\npath = "texts"', "insertion.folds = 2")
    assert "insertion takes up to 400" in refusal("run", spec)


def test_a_model_file():
    with ZipFile("model.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", "{}")
        archive.filelist[0].file_size = 2**31 + 1
    assert "2 GB" in refusal("score", write("t.txt", "One. Two."), "--model", "model.zip")


def test_the_numbers_of_a_spec():
    models = f"""
    many = {{ preset = "liu2024", sweep = {{ "extractor.min_frequency" = {list(range(1, 258))} }} }}
    long = {{ preset = "liu2024", featurizer = {{ name = "ngram", lengths = [6] }} }}
    wide = {{ preset = "cnn-drm", featurizer = {{ name = "cnn", window = 33, pool = 33, filters = 2049, embedding = 2049 }} }}
    reads = {{ scorer = {{ name = "language-model", window = 4097 }} }}
    tuned = {{ scorer = {{ name = "encoder", tuning.rank = 1025 }} }}
    """  # noqa: E501
    tasks = f"""
    shuffle.permutations = 1001
    damage = {{ copies = 101, perturbations = [{{ name = "intrusion", candidates = 1001 }}] }}
    learning-curve.sizes = {list(range(1, 102))}
    """
    lines = refusal("run", spec_of('name = "sample"', tasks, models)).splitlines()
    limits = {"many.sweep": 256, "lengths": 5, "featurizer.window": 32, "pool": 32, "filters": 2048}
    limits |= {"embedding": 2048, "scorer.window": 4096, "rank": 1024, "permutations": 1000}
    limits |= {"copies": 100, "candidates": 1000, "sizes": 100}
    for key, limit in limits.items():
        assert any(key in line and f" {limit}" in line for line in lines), (key, lines)
