"""`train` and `score`, model files, and explanations."""

import io
import json
import subprocess
import sys
import textwrap
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import coherence_eval
from coherence_eval import Log, ModelError, load_model, score
from coherence_eval.scoring import loading
from coherence_eval.scoring.texts import as_document
from coherence_eval_plugins.components.readers.gum import GumReader
from coherence_eval_plugins.support import spacy_models
from tests.builders import (
    ROOT,
    SAMPLE,
    SPECS,
    accuracies,
    read,
    spec,
    write,
)

pytestmark = pytest.mark.usefixtures("spacy_model")

STORED = ROOT / "tests" / "stored"
SENTENCES = [
    "The town's old bridge closed on Monday.",
    "Engineers had found cracks in the bridge during an inspection.",
    'They said that the cracks were "too deep to patch".',
    "However, the council has no money for a well-built new one.",
    "So the council will ask the state for a loan.",
]
TEXT = " ".join(SENTENCES)
MODELS = """
[corpus]
name = "sample"
ignore = ["tags", "dependencies"]
[models]
grid.preset = "entity-grid-extended"
both.preset = "lin2011-combined"
types.scorer = "relation-ngrams"
graph.scorer = "entity-graph"
mixed.combine = ["grid", "graph"]
cnn = { preset = "cnn-drm", ranker = { epochs = 2 } }
[tasks.shuffle]
permutations = 3
relations = "reparsed"
"""


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_role_matrix_prefers_originals(gum):
    corpus = {"corpus.name": "gdtb", "corpus.path": str(gum), "corpus.window": 20}
    corpus["models.default.preset"] = "role-matrix"
    results = coherence_eval.run(SPECS / "default-model.toml", overrides=corpus)
    assert accuracies(results)["default"] > 0.83
    assert not results.warnings


def test_files_as_people_save_them_score_alike(cli):
    curly = TEXT.replace("'", "\u2019").replace('"t', "\u201ct").replace('h"', "h\u201d")
    forms = [TEXT, "\ufeff" + TEXT + "\n\n\n", textwrap.fill(TEXT, 30).replace("\n", "\r\n"), curly]
    files = [write(f"{number}.txt", form) for number, form in enumerate(forms)]
    found = rows(cli("score", *files, "--format", "jsonl"))
    assert [each["id"] for each in found] == list(map(str, files))
    assert {(each["score"], each["sentences"]) for each in found} == {(score(TEXT).score, 5)}


def test_a_missing_spacy_model_gives_the_command(cli, monkeypatch):
    def missing(name):
        raise spacy_models.PackageNotFoundError(name)

    loading._load.cache_clear()
    monkeypatch.setattr(spacy_models, "version", missing)
    error = cli("score", write("t.txt", TEXT), "--model", "role-matrix", status=2).stderr
    assert "spacy download en_core_web_sm" in error


@pytest.mark.parametrize("model", ["default", "role-matrix"])
def test_an_explanation_adds_up_and_names_what_links(model):
    result = score(TEXT, model=model, explain=True)
    assert sum(link.share for link in result.links) == pytest.approx(result.score)
    assert result.links[0].entities == ["bridge"]
    assert result.links[2].connective == "However"
    assert result.links[2].relation.startswith("Comparison")
    marked = [link.weak for link in result.links].count(True)
    assert marked == (1 if model == "role-matrix" else len(result.findings))


@pytest.mark.parametrize(("model", "count"), [("default", 16), ("role-matrix", 48)])
def test_the_links_around_a_stranger_are_marked_weak(model, count):
    texts = [[s.text for s in each.sentences] for each in read(GumReader(path=SAMPLE))[0]]
    spliced = [[*own[:3], texts[i - 20][4], *own[3:]] for i, own in enumerate(texts)]
    chosen = ["\n".join(each) for each in spliced[:: 48 // count]]
    found = score(chosen, model=model, explain=True, sentences="lines")
    broken = [link for each in found for link in each.links if link.position in (3, 4)]
    sound = [link for each in found for link in each.links if link.position not in (3, 4)]
    assert np.mean([each.weak for each in broken]) > 2 * np.mean([each.weak for each in sound])
    assert np.mean([each.share for each in broken]) < np.mean([each.share for each in sound])


@pytest.mark.parametrize("model", ["default", "role-matrix"])
def test_a_long_text_is_explained_link_by_link(model):
    result = score(" ".join(SENTENCES * 9), model=model, explain=True)
    assert [link.position for link in result.links] == list(range(1, 45))
    assert sum(link.share for link in result.links) == pytest.approx(result.score)


@pytest.mark.parametrize("model", ["grid", "both", "types", "graph", "mixed", "cnn"])
def test_a_saved_model_is_the_one_that_a_run_trains(cli, model):
    cli("train", write("spec.toml", MODELS), "--model", model, "--out", "saved.zip")
    overrides = {"models.saved.scorer": {"name": "trained", "model": "saved.zip"}}
    overrides["tasks.shuffle.models"] = [model, "saved"]
    results = coherence_eval.run("spec.toml", overrides=overrides)
    own, saved = ([(o.values) for o in results.outcomes if o.model == m] for m in (model, "saved"))
    assert own == saved
    assert len({each.protocol for each in results.scores}) == 1
    assert not results.warnings
    assert len(score(TEXT, model="saved.zip", explain=True).links) == 4


def test_a_saved_model_scores_the_same_in_a_new_process(cli):
    cli("train", write("spec.toml", MODELS), "--model", "cnn", "--out", "saved.zip")
    command = ["-m", "coherence_eval", "score", write("t.txt", TEXT), "--model", "saved.zip"]
    output = subprocess.check_output([sys.executable, *command, "--format", "jsonl"])
    assert json.loads(output)["score"] == score(TEXT, model="saved.zip").score


def test_a_model_says_when_it_is_tested_on_its_training_data(cli, starter):
    cli("train", starter, "--model", "role-matrix", "--out", "saved.zip")
    assert "retained" in cli("score", write("t.txt", TEXT), "--model", "saved.zip").stderr
    models = {"m": {"scorer": {"name": "trained", "model": "saved.zip"}}}
    (warning,) = coherence_eval.run(spec(models=models, permutations=1)).warnings
    assert "training data of the scorer 'trained'" in warning


def test_a_shipped_model_is_a_preset_that_parses_every_order():
    results = coherence_eval.run(spec(models={"m": {"preset": "role-matrix"}}, permutations=5))
    assert results.scores[0].protocol == "reparsed"
    document = as_document("text", TEXT, "prose", Log())
    backwards = load_model().score_orders(document, np.array([[4, 3, 2, 1, 0]]))[0]
    assert backwards == pytest.approx(score(" ".join(reversed(SENTENCES))).score)


def test_a_version_1_model_gives_its_stored_score():
    assert score(TEXT, model=STORED / "model-v1.zip").score == pytest.approx(2.409564)


def changed(member, change):
    with ZipFile(STORED / "model-v1.zip") as old, ZipFile(content := io.BytesIO(), "w") as new:
        for name in old.namelist():
            own = change(old.read(name)) if name == member else old.read(name)
            if own is not None:
                new.writestr(name, own)
    return content.getvalue()


def pickled(_):
    np.save(stored := io.BytesIO(), np.array([{}], dtype=object))
    return stored.getvalue()


@pytest.mark.parametrize(
    ("member", "change", "words"),
    [
        ("manifest.json", lambda m: m.replace(b'_version": 1', b'_version": 2'), "newer release"),
        ("manifest.json", lambda m: m[:40], "damaged"),
        ("manifest.json", lambda m: m.replace(b'"ngram"', b'"gone"'), "no featurizer 'gone'"),
        ("weights.values.npy", lambda _: None, "damaged"),
        ("weights.values.npy", pickled, "damaged"),
    ],
)
def test_a_faulty_model_file_says_so(member, change, words):
    with pytest.raises(ModelError, match=words):
        load_model(write("model.zip", changed(member, change)))


@pytest.mark.parametrize(
    ("model", "words"),
    [("defualt", "did you mean 'default'"), ("lin2011", "not trained"), ("t.txt", "damaged")],
)
def test_a_wrong_model_is_explained(cli, model, words):
    assert words in cli("score", write("t.txt", TEXT), "--model", model, status=2).stderr


def test_train_needs_to_know_which_model(cli, starter):
    assert "--model" in cli("train", starter, "--out", "m.zip", status=2).stderr
    assert not Path("m.zip").exists()


def test_a_model_that_names_no_entity_does_not_say_that_a_link_carries_none(cli):
    path = write("text.txt", " ".join([*SENTENCES[:2], "Penguins dive for squid."]))
    assert "carries" not in cli("score", path, "--model", "word-overlap", "--explain").stdout
    assert "carries nothing" in cli("score", path, "--model", "role-matrix", "--explain").stdout
