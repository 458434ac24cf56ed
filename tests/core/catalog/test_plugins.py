"""Outside packages, found through real entry points."""

import re

import pytest

import coherence_eval
from coherence_eval import SpecError
from tests.builders import ROOT, accuracies, spec, write

SCORER = """
class Flat(Scorer):
    name = "{name}"
    def score(self, document, orders):
        return [{value}] * len(orders)

@hookimpl
def coh_eval_components():
    return [Flat]
"""

# It links each pair of neighbours, so every order gets the same relations.
PARSER = """
from dataclasses import replace

class Neighbours(Annotator):
    name = "neighbours"
    provides = {"relations"}
    def annotate(self, documents, log):
        for document in documents:
            assert document.relations is None
            log.warn("only a toy")
            spans = [(Span(i, 0, len(s.words)),) for i, s in enumerate(document.sentences)]
            yield replace(document, relations=tuple(
                Relation(type="EntRel", senses=("EntRel",), arg1=a, arg2=b)
                for a, b in zip(spans, spans[1:])
            ))

@hookimpl
def coh_eval_components():
    return [Neighbours]
"""


def test_the_plugin_in_the_docs_works(install_plugin, cli):
    page = (ROOT / "docs" / "plugins.md").read_text()
    install_plugin("acme", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    extractor = {"name": "long-words", "letters": 5}
    results = coherence_eval.run(spec(models={"m": {"preset": "lin2011", "extractor": extractor}}))
    assert accuracies(results)["m"] > 0.7
    assert results.versions["acme"] == "1.0"
    assert re.search(r"letters +6 +The fewest", cli("plugins", "acme").stdout)


def test_a_broken_plugin_is_listed_and_stops_only_its_own_runs(install_plugin, cli):
    install_plugin("wreck", "import missing_library")
    assert re.search("Broken: .*wreck.*missing_library", cli("plugins").stdout)
    assert "missing_library" in coherence_eval.run(spec()).warnings[0]
    with pytest.raises(SpecError, match=r"no scorer 'flat'.*wreck"):
        coherence_eval.run(spec(models={"m": {"scorer": "flat"}}))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def score", "def scor", "does not implement score"),
        ("name =", "# name =", "has no name"),
        ("[Flat]", "[int]", "not a subclass"),
        ("coh_eval_components", "coh_eval_component", "unknown hook"),
    ],
)
def test_a_malformed_plugin_says_what_is_wrong(install_plugin, cli, old, new, words):
    install_plugin("acme", SCORER.format(name="flat", value=0).replace(old, new))
    assert words in cli("plugins").stdout


def test_two_components_with_one_name_name_both_packages(install_plugin, cli):
    install_plugin("acme", SCORER.format(name="leak-probe", value=0))
    assert "both acme and coh-eval" in cli("plugins", status=2).stderr
    with pytest.raises(SpecError, match="both acme and coh-eval"):
        coherence_eval.run(spec(models={"m": {"scorer": "leak-probe"}}))


def test_two_entry_points_with_one_name_name_both_packages(install_plugin, cli):
    for package in ("acme", "zenith"):
        install_plugin(package, "", entry_point="same")
    assert "both acme and zenith" in cli("plugins", status=2).stderr


def test_a_score_that_is_no_number_is_not_counted_as_a_tie(install_plugin):
    install_plugin("acme", SCORER.format(name="flat", value="float('nan')"))
    with pytest.raises(coherence_eval.PluginError, match="not a finite number"):
        coherence_eval.run(spec(models={"m": {"scorer": "flat"}}))


def test_a_wrong_number_of_scores_names_the_plugin(install_plugin):
    install_plugin("acme", SCORER.format(name="flat", value="0, 0"))
    with pytest.raises(coherence_eval.PluginError, match="'flat' gave 42 rows for the 21 orders"):
        coherence_eval.run(spec(models={"m": {"scorer": "flat"}}))


def test_a_model_cannot_change_the_orders(install_plugin):
    install_plugin("acme", SCORER.format(name="flat", value="orders.sort(axis=1)"))
    with pytest.raises(coherence_eval.PluginError, match="read-only"):
        coherence_eval.run(spec(models={"m": {"scorer": "flat"}}))


def test_a_missing_registry_breaks_only_its_plugin(install_plugin):
    install_plugin("acme", "@hookimpl\ndef coh_eval_registries():\n    return ['absent.toml']")
    assert "absent.toml" in coherence_eval.run(spec()).warnings[0]


def test_reparsing_closes_the_leak(install_plugin):
    install_plugin("acme", PARSER)
    models = {"probe": {"scorer": "leak-probe"}, "drm": {"preset": "liu2024"}}
    source = spec({"name": "sample", "ignore": ["relations"]}, models, permutations=3)
    results = coherence_eval.run(source | {"annotators": {"neighbours": {}}})
    assert {score.protocol for score in results.scores} == {"reparsed"}
    assert results.warnings == ["only a toy"]
    assert accuracies(results)["probe"] == 0
    assert accuracies(results)["drm"] > 0.5


def test_a_plugin_adds_presets_and_registry_entries(install_plugin, cli):
    entry = '[corpora.mine]\ntitle = "T"\nlicence = "L"\ncitation = "C"\nsteps = ["Ask us."]'
    path = write("mine.toml", entry).resolve()
    install_plugin(
        "acme",
        f"@hookimpl\ndef coh_eval_registries():\n    return [{str(path)!r}]\n"
        "@hookimpl\ndef coh_eval_presets():\n    return {'probe': {'scorer': 'leak-probe'}}",
    )
    assert "1. Ask us." in cli("fetch", "mine").stdout
    assert accuracies(coherence_eval.run(spec(models={"m": {"preset": "probe"}})))["m"] > 0.9
