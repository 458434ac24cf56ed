"""Finding sentences and words."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks.gum_paragraphs import gum_paragraphs
from benchmarks.hard_sentences import CASES
from benchmarks.splitters import boundary_f1, our_sentences
from coherence_eval_plugins.formats.segmentation import as_sentence
from tests.builders import shared_data, write
from tests.plugins.texts.reading import reading_of, sentences_of

# A reader would have to understand these to split them rightly.
AMBIGUOUS = ("System.Console", "Nobody answered")


@pytest.mark.parametrize(
    ("text", "expected"),
    [case[1:] for case in CASES if not any(each in case[1] for each in AMBIGUOUS)],
)
def test_hard_kinds(text, expected):
    assert sentences_of(text) == expected


def test_gum_is_split_better_than_by_the_release(gum):
    assert boundary_f1(list(gum_paragraphs(gum, "test")), our_sentences) > 97


def test_another_languages_abbreviations_end_no_sentence():
    text = "Wir kaufen u.a. Brot bzw. Milch. Dann gehen wir."
    assert sentences_of(text, language="de-AT")[1:] == ["Dann gehen wir."]


def test_a_run_on_is_cut_by_guess_and_says_so():
    clause = "the team trained on the muddy field behind the school every day of that long week"
    reading = reading_of(" but they said ".join([clause] * 7))
    assert len(reading.document) == 7
    assert "guessed" in reading.warnings[0]
    assert len(reading_of(" but they said ".join([clause] * 3)).document) == 1


def test_words_are_spacys():
    import spacy

    lines = (shared_data("prose") / "guides.jsonl").read_text().splitlines()[:4]
    runs = {run for line in lines for run in json.loads(line)["text"].split() if run.isascii()}
    runs |= {"can't", "(e.g.,", "yes:-)", "U.S.-made", "$3.50!", "'em", "10km.", "a.m.)", "Mr.X"}
    tokenizer = spacy.blank("en").tokenizer
    for run in (each for each in runs if len(each) <= 200):
        assert list(as_sentence(run, None).words) == [word.text for word in tokenizer(run)]


def test_reading_imports_no_heavy_library_even_with_a_damaged_cache():
    from importlib.metadata import version

    stored = write(f"{os.environ['COH_EVAL_CACHE']}/words-spacy-{version('spacy')}.json", "{")
    code = """import sys, coherence_eval
assert coherence_eval.score("It's **late**. We left.", model="length").sentences == 2
assert not {"spacy", "torch", "nltk", "pyarrow", "openpyxl", "mammoth"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert "special" in json.loads(stored.read_text())
