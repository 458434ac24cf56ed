"""What users made with the released commit d889cea gives what it gave then."""

import json

import pytest

from coherence_eval import Results, run, score
from tests.builders import ROOT, accuracies

RELEASED = ROOT / "tests" / "stored" / "released"
PLUGINS = json.loads((RELEASED / "plugins" / "accuracies.json").read_text())


@pytest.mark.parametrize("kind", PLUGINS)
def test_a_scaffolded_plugin_gives_its_figures(kind, install_plugin):
    folder = RELEASED / "plugins" / kind
    install_plugin(f"released_{kind}", (folder / f"released_{kind}.py").read_text())
    results = run(folder / "spec.toml", cache=False)
    assert accuracies(results) == pytest.approx(PLUGINS[kind])


def test_a_spec_gives_its_results(spacy_model):
    def figures(results):
        rows = results.scores + results.leak_probe
        return {
            (row.task, row.model, row.metric, str(row.slice), row.protocol, end): getattr(row, end)
            for row in rows
            for end in ("value", "low", "high", "n")
        }

    stored = Results.load(RELEASED / "results.json")
    parser_of_its_day = {"annotators.discourse-parser.edition": 1}
    now = run(RELEASED / "spec.toml", overrides=parser_of_its_day, cache=False)
    assert figures(now) == pytest.approx(figures(stored))
    assert [each.p for each in now.comparisons] == [each.p for each in stored.comparisons]
    assert now.data == stored.data


def test_results_open_whole():
    stored = json.loads((RELEASED / "results.json").read_text())
    loaded = Results.load(RELEASED / "results.json").model_dump(mode="json", exclude_unset=True)
    assert loaded == stored


def test_a_model_file_gives_its_score(spacy_model):
    text = "Ada planted a pear tree. The tree gave no fruit for years. Then the fruit came all at once."  # noqa: E501
    assert score(text, model=RELEASED / "model.zip").score == pytest.approx(0.13502341)
