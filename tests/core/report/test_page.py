"""The report in a real browser: on a desk, on a phone and on paper."""

import html
import json
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest
import tomli_w

import coherence_eval
from coherence_eval import Results, Score
from coherence_eval.report import write_report
from coherence_eval.report.page import render_notebook
from coherence_eval.report.words import leak_sentences
from tests.browsing import chromium
from tests.builders import ROOT, accuracies, spec, write
from tests.core.report.conftest import GENRE, MARKUP, MODEL

RELEASED = ROOT / "tests" / "stored" / "released" / "results.json"
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as own:
        yield own


def opened(browser, folder, width=1280):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((folder / "report.html").resolve().as_uri())
    return page


def test_the_page_shows_users_text_as_text_and_asks_for_nothing(out, browser):
    page = browser.new_page()
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    address = (out / "report.html").as_uri()
    page.goto(address)
    page.evaluate(UNFOLD)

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

    with page.expect_download() as saved:
        page.get_by_role("link", name="SVG").first.click()
    assert MODEL in ElementTree.parse(saved.value.path()).getroot().itertext()


def test_the_page_explains_itself(out, browser):
    page = opened(browser, out)
    terms = {
        term.inner_text(): term.locator("+ dd").inner_text() for term in page.locator("dt").all()
    }
    assert "The preset entity-grid. The entity grid of Barzilay" in terms["grid"]
    assert "stemmed-pos with min_frequency = 2" in terms[MODEL]
    assert "A tie counts as wrong" in terms["accuracy"]
    assert {"Exp", "Arg1", "nil", "control", "protocol", "entities per document"} < set(terms)
    assert not {"S", "Inter"} & set(terms)
    text = page.inner_text("body")
    for words in ("probe (control)", "≤ 0.0001", "A blank cell", "trained on", "Bigram weights"):
        assert words in text
    assert page.locator(".heatmap:visible").count() >= 4
    assert "mean" in page.locator(".heatmap").first.inner_text()
    assert page.locator("table:visible > tbody > tr:nth-child(21)").count() == 0


def test_on_a_phone_values_are_legible_and_names_stay_in_view(out, browser):
    page = opened(browser, out, width=375)
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    sizes = page.evaluate(
        """[...document.querySelectorAll('td, svg text')].filter(e => e.checkVisibility())
        .map(e => parseFloat(getComputedStyle(e).fontSize)
            * (e.ownerSVGElement ? e.ownerSVGElement.getScreenCTM().a : 1))"""
    )
    assert min(sizes) >= 8
    assert page.locator(".cells td[style*=background]:visible").count() > 100
    moves = page.evaluate(
        """[...document.querySelectorAll('.scroll:has(table)')].map(box => {
            box.scrollLeft = 9999;
            return [box.scrollLeft, box.querySelector('td').getBoundingClientRect().left];
        })"""
    )
    assert max(scrolled for scrolled, _ in moves) > 200
    assert min(left for _, left in moves) >= 0


def test_on_a4_nothing_is_cut_off_and_titles_stay_with_their_figures(out, browser):
    pdf = pypdfium2.PdfDocument(opened(browser, out).pdf(format="A4"))
    pages = [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]
    results = Results.load(out / "results.json")
    differing = sum(each.corpus_differs + each.protocol_differs for each in results.published)
    assert differing
    text = " ".join(pages).replace("says (differs)", "")
    assert text.count("(differs)") == differing
    heatmaps = [each for each in results.exhibits if each.kind == "heatmap" and not each.detail]
    assert len(heatmaps) > 1
    for each in heatmaps:
        page = next(page for page in pages if f"{each.title} [" in page)
        assert each.column_label in page.partition(f"{each.title} [")[2]


def test_the_spec_on_the_page_runs_again(out, browser):
    page = opened(browser, out)
    assert "named in corpus.path" in page.inner_text("body")
    again = coherence_eval.run(tomllib.loads(page.inner_text("#spec")))
    assert again.scores == Results.load(out / "results.json").scores


def spec_on_the_page(folder):
    page = Path(folder, "report.html").read_text()
    return write("elsewhere/spec.toml", html.unescape(re.search(r'"spec">([^<]*)', page)[1]))


def test_the_spec_of_the_sample_holds_no_path_and_runs_elsewhere(cli):
    first = coherence_eval.run(spec(permutations=2), out="first", cache=False)
    assert str(ROOT) not in Path("first/report.html").read_text()
    assert coherence_eval.run(spec_on_the_page("first")).scores == first.scores


def test_the_spec_of_released_results_runs_or_names_the_fetch_command(cli, spacy_model):
    cli("report", RELEASED, "--out", "old")
    page = Path("old/report.html").read_text()
    assert "/home/author" not in page
    assert "The entity grid of Barzilay" in page
    only_one = {f"tasks.{key}": None for key in Results.load(RELEASED).spec["tasks"]}
    del only_one["tasks.shuffle"]
    again = coherence_eval.run(spec_on_the_page("old"), overrides=only_one)
    stored = [each for each in Results.load(RELEASED).scores if each.task == "shuffle"]
    assert [each.value for each in again.scores] == pytest.approx([each.value for each in stored])

    results = json.loads(RELEASED.read_text())
    results["spec"]["corpus"] |= {"name": "gdtb", "path": "C:\\Users\\author\\gdtb"}
    cli("report", write("gum/results.json", json.dumps(results)))
    assert "coh-eval fetch gdtb" in cli("run", spec_on_the_page("gum"), status=2).stderr


def test_version_1_results_are_drawn(cli):
    cli("report", ROOT / "tests" / "stored" / "results-v1.json", "--out", "out")
    assert re.search(r"<svg.*drm", Path("out/report.html").read_text(), re.DOTALL)


def test_a_heatmap_with_nothing_in_it_is_drawn(out):
    results = Results.load(out / "results.json")
    heatmap = next(each for each in results.exhibits if each.kind == "heatmap")
    blank = {"rows": ["a"], "columns": ["b"], "values": [[None]], "means": True}
    empty = {"rows": [], "columns": [], "values": [], "means": False}
    exhibits = [heatmap.model_copy(update=each) for each in (blank, empty)]
    write_report(results.model_copy(update={"exhibits": exhibits}), Path())
    assert Path("report.html").read_text().count("plot heatmap") == 2


def test_results_are_a_table_in_a_notebook(out):
    results = Results.load(out / "results.json")
    cell = render_notebook(results)
    assert f'{html.escape(MODEL)}</td><td class="n">{100 * accuracies(results)[MODEL]:.1f}' in cell
    assert "flatters" in cell
    assert not re.search("<(i|b|svg)[ >]", cell)


def test_seeds_and_corpora_are_shown(cli):
    models = {"drm": {"preset": "liu2024"}, "grid": {"preset": "entity-grid"}}
    source = spec(models=models, permutations=2, baseline="grid", train_corpus="news")
    source["corpus"]["only"] = {"genre": "story"}
    source["corpora"] = {"news": {"name": "sample", "only": {"genre": "news"}}}
    printed = cli("run", write("s.toml", tomli_w.dumps(source | {"seeds": [3, 4]}))).stdout
    scores = Results.load("results/s/results.json").scores
    *each, mean = (s for s in scores if (s.model, s.metric) == ("grid", "accuracy"))
    for shown in (printed, html.unescape(Path("results/s/report.html").read_text())):
        text = " ".join(re.sub("<[^>]*>", " ", shown).split())
        for words in ("Trained on news. Tested on sample.", "news: 11 documents", "seed 3 seed 4"):
            assert words in text
        assert "grid {:.1f} {:.1f} none".format(*(100 * s.value for s in each)) in text
        assert f"{100 * mean.high:.1f}] {100 * mean.spread:.1f}" in text


def test_each_layer_and_task_has_its_control():
    probes = [
        Score(task=task, model="probe", slice=part, metric="accuracy", value=value, n=10)
        for task, part, value in [("a", {}, 0.9), ("b", {}, 0.9), ("b", {"layer": "rst"}, 0.7)]
    ]
    assert [each.partition("corpus's ")[2] for each in leak_sentences(probes)] == [
        "relations alone it wins 90.0% of 10 shuffles in a and b.",
        "rst alone it wins 70.0% of 10 shuffles in b.",
    ]
