"""The example plugin that reads GUM's rhetorical trees into layers of its own."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from coherence_eval import Log, check_component, run
from coherence_eval.catalog.catalog import Catalog
from coherence_eval_plugins.components.readers.conllu import ConlluReader
from tests.builders import ROOT, accuracies, read

EXAMPLE = ROOT / "examples" / "gum-rhetoric"
SMALL = {
    "corpus": {"reader": "conllu", "path": "gum", "window": 10},
    "tasks.shuffle.permutations": 3,
}
SMALL["tasks.shuffle.folds"] = 2


@pytest.fixture
def documents(gum, install_plugin, monkeypatch):
    site = install_plugin("rhetoric", (EXAMPLE / "src/gum_rhetoric/__init__.py").read_text())
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    Path("gum").mkdir()
    for file in sorted((gum / "dep").glob("GUM_news_*"))[:6]:
        shutil.copy(file, "gum")
    return read(ConlluReader(path="gum"))[0]


def component(kind, name):
    return Catalog.installed().find(kind, name).value()


def test_its_scores_are_the_same_however_the_work_is_done(documents):
    from distributed import LocalCluster

    def figures(overrides=SMALL, **options):
        return run(EXAMPLE / "spec.toml", overrides=overrides, **options).outcomes

    results = run(EXAMPLE / "spec.toml", overrides=SMALL, cache=False)
    labels = {each.model: each.protocol for each in results.scores}
    assert [name for name in labels if labels[name]] == ["rhetoric", "rhetoric-unit-rows"]
    assert set(labels.values()) == {None, "retained"}
    assert [each.slice for each in results.leak_probe] == [{"layer": "example-links"}]
    assert accuracies(results)["rhetoric"] > accuracies(results)["entity-grid"]
    assert accuracies(results)["unit-rows"] != accuracies(results)["entity-grid"]

    figures(SMALL | {"seed": 1})  # The next run takes the layers from the cache.
    assert figures() == figures(jobs=2, cache=False) == results.outcomes
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert figures(scheduler=cluster.scheduler_address, cache=False) == results.outcomes

    annotated = component("annotator", "example-discourse").annotate(documents, Log())
    windows = [
        replace(each.select(rows), id=f"{each.id}#{rows.start // 10 + 1}")
        for each in annotated
        for start in range(0, len(each), 10)
        if len(rows := range(start, min(start + 10, len(each)))) >= 4
    ]
    assert figures(SMALL | {"corpus": {"ignore": []}}, documents=windows) == results.outcomes


def test_it_reads_every_unit_and_keeps_the_contract(documents):
    annotator = component("annotator", "example-discourse")
    annotated = list(annotator.annotate(documents, Log()))
    for each in annotated:
        count = sum("Discourse=" in cell for own in each.layer("misc") for cell in own)
        assert len(each.layer("example-units")) == len(each.layer("example-links")) + 1 == count
    check_component(annotator, documents[:2])
    check_component(component("roles", "example-rhetoric"), annotated[:2])
