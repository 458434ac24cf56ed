import shutil

import pytest

import coherence_eval
from tests.builders import SAMPLE, conllu, spec, write

MARKUP = "<img src=x onerror=alert(1)>"
GENRE = "<b>$x_$ & 猫"
MODEL = "_<i>drm"


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    """Run every task on a corpus with markup in an id, a genre and a model's key."""
    folder = tmp_path_factory.mktemp("report")
    corpus = shutil.copytree(SAMPLE, folder / "gum")
    write(corpus / "dep" / f"{MARKUP}.conllu", conllu("alone"))
    for file in corpus.glob("dep/*_news_*"):
        file.write_text(file.read_text().replace("genre = news", f"genre = {GENRE}"))
    models = {
        MODEL: {"preset": "liu2024"},
        "grid": {"preset": "entity-grid"},
        "probe": {"scorer": "leak-probe"},
    }
    source = spec({"reader": "gum", "path": str(corpus)}, models, folds=3, baseline="grid")
    for task in ("genre-transfer", "learning-curve", "analysis"):
        source["tasks"][task] = {"folds": 2, "permutations": 5, "models": [MODEL]}
    coherence_eval.run(source, out=folder / "out", cache=False)
    return folder / "out"
