"""The tables of docs/choosing.md are those of the stored figures, and those are today's."""

from pathlib import Path

import pytest

from benchmarks.models import PAGE, STORED, SUITES, written
from coherence_eval.bench.standings import Standings
from coherence_eval.bench.suite import Suite
from coherence_eval.catalog.catalog import SUITE, Catalog
from tests.builders import shared_data


def test_the_page_is_what_the_script_writes():
    page = PAGE.read_text(encoding="utf-8")
    assert written(page) == page, "run `python -m benchmarks.models`"


@pytest.mark.parametrize("name", SUITES)
def test_the_stored_figures_are_of_todays_suites_and_data(name):
    catalog, data = Catalog.installed(), shared_data("rated").parent
    suite = Suite.open(
        catalog.find(SUITE, name.removesuffix("-small")).value, catalog, data, True, {}
    )
    stored = Standings.load(STORED / f"{name}.json")
    assert {key: each.mark for key, each in stored.sets.items()} == {
        key: suite.mark(key) for key in suite.sets
    }


@pytest.mark.parametrize(
    ("name", "key"),
    [("ratings", "summeval-op"), ("order", "news-shuffle"), ("faults", "challenge")],
)
def test_bench_gives_a_stored_figure_again(name, key, cli):
    data = shared_data("rated").parent
    cli("bench", "word-overlap", "--suite", name, "--small", "--only", key, "--data", data)
    now, then = (
        Standings.load(path).models["word-overlap"].cells[key]
        for path in (Path(f"results/bench/{name}-small/bench.json"), STORED / f"{name}-small.json")
    )
    assert (now.value, now.low, now.high, now.n) == pytest.approx(
        (then.value, then.low, then.high, then.n)
    )
