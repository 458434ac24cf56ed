import csv
import io
import os
import re
import shutil
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import coherence_eval
from coherence_eval import Results, Table
from coherence_eval.report.formats import as_csv, as_latex, as_markdown
from coherence_eval.report.sheets import exhibit_sheet
from tests.builders import ROOT, SAMPLE, absent, accuracies, conllu, spec, write

MARKUP = "<img src=x onerror=alert(1)>"
GENRE = "<b>$x_$ & 猫"
MODEL = "_<i>drm"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """Run every task on a corpus with markup in an id, a genre and a model's key."""
    folder = tmp_path_factory.mktemp("report")
    corpus = shutil.copytree(SAMPLE, folder / "gum")
    write(corpus / "dep" / f"{MARKUP}.conllu", conllu("alone"))
    for file in corpus.glob("dep/*_news_*"):
        file.write_text(file.read_text().replace("genre = news", f"genre = {GENRE}"))
    models = {MODEL: {"preset": "liu2024"}, "grid": {"preset": "entity-grid"}}
    source = spec({"reader": "gum", "path": str(corpus)}, models, folds=3, baseline="grid")
    for task in ("genre-transfer", "learning-curve", "analysis"):
        source["tasks"][task] = {"folds": 2, "permutations": 5, "models": [MODEL]}
    coherence_eval.run(source, out=folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        absent("needs Chromium: `chromium` on the PATH, or its path in $CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.mark.parametrize("width", [1280, 375])
def test_the_page_in_a_browser(out, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    address = (out / "report.html").as_uri()
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")

    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert not complaints
    assert page.locator("img, script, b, i").count() == 0
    text, results = page.inner_text("body"), Results.load(out / "results.json")
    for words in (MARKUP, GENRE, MODEL, "88.09", "WSJ (differs)", "flatters", "wins 100.0%"):
        assert words in text
    first_row = page.locator("table tbody tr").first.inner_text().split()
    assert first_row[:2] == [MODEL, f"{100 * accuracies(results)[MODEL]:.1f}"]
    plots = page.locator(".plot > svg").all()
    assert len(plots) == 2 + sum(exhibit.kind != "table" for exhibit in results.exhibits)
    assert all(plot.bounding_box()["height"] > 50 for plot in plots)
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    with page.expect_download() as saved:
        page.get_by_role("link", name="SVG").first.click()
    assert MODEL in ElementTree.parse(saved.value.path()).getroot().itertext()


def test_the_spec_on_the_page_runs_again(out, browser):
    page = browser.new_page()
    page.goto((out / "report.html").as_uri())
    again = coherence_eval.run(tomllib.loads(page.inner_text("#spec")))
    assert again == Results.load(out / "results.json")


def test_report_needs_only_the_results(out, cli):
    shutil.copy(out / "results.json", ".")
    cli("report", "results.json")
    assert Path("report.html").read_text() == (out / "report.html").read_text()
    assert all(
        ElementTree.parse(file).getroot().tag.endswith("svg") for file in Path("plots").iterdir()
    )
    (row,) = csv.DictReader(io.StringIO(Path("tables/shuffle-against-grid.csv").read_text()))
    (comparison,) = Results.load("results.json").comparisons
    assert (float(row["difference"]), float(row["p"])) == (comparison.difference, comparison.p)
    assert row["protocol"] == "retained"
    for suffix in ("md", "tex"):
        assert "retained" in Path(f"tables/shuffle-against-grid.{suffix}").read_text()


def test_version_1_results_are_drawn(cli):
    cli("report", ROOT / "tests" / "stored" / "results-v1.json", "--out", "out")
    assert re.search(r"<svg.*drm", Path("out/report.html").read_text(), re.DOTALL)


def test_text_stays_text_in_exports():
    rows = [["=1+1", -1.5], ["[a](b) | <i>_x_\n", 2.0], [r"\input{x} 5% & $#~^", None]]
    sheet = exhibit_sheet(Table(task="t", title="T", columns=["@name", "n"], rows=rows))
    assert list(csv.reader(io.StringIO(as_csv(sheet))))[:2] == [["'@name", "n"], ["'=1+1", "-1.5"]]
    assert as_markdown(sheet).splitlines()[3] == r"| [a]\(b) \| \<i>\_x\_  | 2.00 |"
    assert as_latex(sheet).splitlines()[6:8] == [
        r"{[}a{]}(b) \textbar{} \textless{}i\textgreater{}\_x\_  & 2.00 \\",
        r"\textbackslash{}input\{x\} 5\% \& \$\#\textasciitilde{}\textasciicircum{} &  \\",
    ]


def test_published_figures_need_the_same_model_and_test():
    models = {"lin": {"preset": "lin2011"}, "other": {"preset": "lin2011", "extractor": "nouns"}}
    source = spec(models=models | {"liu": {"preset": "liu2024"}}, permutations=2)
    source["tasks"]["blocks"] = {"name": "shuffle", "block": 2, "permutations": 2}
    source["tasks"]["even"] = {"name": "shuffle", "balance_density": True, "permutations": 2}
    quoted = [each for each in coherence_eval.run(source).published if each.corpus == "WSJ"]
    assert [(q.task, q.model, q.value, q.protocol_differs) for q in quoted] == [
        ("shuffle", "lin", 0.8806, True),
        ("shuffle", "liu", 0.8809, False),
        ("even", "liu", 0.8865, False),
    ]
