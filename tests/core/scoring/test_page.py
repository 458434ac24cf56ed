"""The explanation page, in a browser."""

import re

import pytest

import coherence_eval
from coherence_eval import Assessment, PartScore, Weakness
from coherence_eval.data.text_score import assessed
from coherence_eval.scoring.page import as_page
from tests.browsing import MARKUP, WIDTHS, chromium, opened
from tests.builders import write, write_jsonl

ESSAY = f"""\
# The bridge

The old bridge closed on **Monday**. Engineers had found cracks in the bridge.

## What to do

1. Take the coast road.
2. Leave the road at the mill.

```html
{MARKUP}
\t{"x" * 300}
```

> Penguins dive for squid. They cost $5 or $6.

{"The detour is long and the buses are slow. " * 60}

The old bridge closed on Monday.
"""
GERMAN = (
    "Die alte Brücke wurde am Montag gesperrt, weil Ingenieure Risse in zwei Pfeilern fanden. "
    "Bis zur Reparatur müssen alle Fahrer einen langen Umweg über die Küstenstraße nehmen. "
    "Der Bürgermeister hofft, dass die Arbeiten noch vor dem nächsten Winter beendet werden können."
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def essay():
    """The score of a model that has aspects, findings and a percentile."""
    plain = coherence_eval.score(ESSAY, model="word-overlap")
    last = plain.sentences - 1
    assessment = Assessment(
        aspects={"flow": 0.4, "focus": -7.0},
        weaknesses=[
            Weakness(kind="off-topic", first=6, last=7, message=MARKUP, confidence=0.8),
            Weakness(kind="echo", first=last, last=last, other=1, message="Again.", confidence=0.6),
        ],
        parts=[
            PartScore(kind="section", first=0, last=2, score=1),
            PartScore(kind="paragraph", first=6, last=7, score=-2.5),
        ],
    )
    row = plain.model_copy(update=assessed(plain._document, assessment) | {"percentile": 12.0})
    row._terms = {"focus": "Keeping to one subject.", "echo": "Said before.", "unused": "Never."}
    return row


@pytest.mark.parametrize("width", [*WIDTHS, 850])  # The last has just room for a margin.
def test_a_document_stands_as_written_with_its_findings_in_place(browser, essay, width):
    with opened(browser, write("page.html", "".join(as_page([essay]))), width) as page:
        assert "less coherent than most edited prose" in page.inner_text(".lead")
        assert page.locator(".gauge").all_inner_texts() == ["Flow\n+0.4", "Focus\n-7.0"]
        for level, words in ((3, "The bridge"), (4, "What to do")):
            assert page.get_by_role("heading", level=level).inner_text().endswith(words)
        assert page.locator(".item").first.inner_text().split() == "1. Take the coast road.".split()
        assert MARKUP in page.inner_text(".unread")
        assert "paragraph -2.5" in page.inner_text(".quotation")
        marked = [
            "Penguins dive for squid.",
            "They cost $5 or $6.",
            "The old bridge closed on Monday.",
        ]
        assert page.locator("mark").all_inner_texts() == marked
        assert f"Off topic. {MARKUP} Confidence 80%" in page.inner_text(".quotation + .finding")
        assert "underline" in page.evaluate(
            "getComputedStyle(document.querySelector('mark')).textDecorationLine"
        )
        key = page.inner_text(".key")
        assert all(each in key for each in ("Keeping to one subject.", "Said before.", "The strip"))
        assert not any(each in key for each in ("Never.", "Weakest step", "Relation"))


def test_the_strip_leads_to_a_finding_by_keyboard(browser, essay):
    with opened(browser, write("page.html", "".join(as_page([essay])))) as page:

        def is_in_view(selector):
            return 0 <= page.locator(selector).last.bounding_box()["y"] < 800

        assert not is_in_view("mark")
        for key in ("Tab", "Tab", "Tab", "Enter"):  # The key's link, and the strip's two marks.
            page.keyboard.press(key)
        page.wait_for_url("**#t1-p2")
        assert is_in_view("mark")
        page.locator(".finding bdi").click()
        page.wait_for_url("**#t1-s1")
        assert page.inner_text(":target") == "The old bridge closed on Monday."

        page.emulate_media(media="print")
        assert all(each.is_visible() for each in page.locator(".finding, .strip, .key").all())


def test_a_warning_stands_in_place_of_the_percentile(cli, essay):
    page = cli("score", write("text.txt", GERMAN), "--model", "word-overlap", "--format", "html")
    assert re.search("Warning:</strong>[^<]*language", page.stdout)
    warned = "".join(as_page([essay.model_copy(update={"warnings": ["It is German."]})]))
    assert "may make it meaningless" in warned
    assert "scores higher than" not in warned


@pytest.mark.usefixtures("spacy_model")
def test_a_model_without_findings_claims_no_more_than_it_saw(cli, browser):
    text = "Maria opened the bakery. She lit the ovens. The ovens were cold. But the bread rose."
    cli(
        "score",
        write("a.txt", text),
        "--model",
        "role-matrix",
        "--format",
        "html",
        "--out",
        "p.html",
    )
    with opened(browser, "p.html") as page:
        page.get_by_text("Each step from one sentence").click()
        words = page.inner_text("body")
        assert page.locator("tbody td:last-child").all_inner_texts() == ["", "ovens", ""]
        for said in ("names no faults", "a pronoun or a synonym", "contrast"):
            assert said in words
        assert not re.search("carries nothing|EntRel|ercentile|Aspects|Findings", words)


@pytest.mark.parametrize("width", WIDTHS)
def test_many_texts_open_with_an_overview_that_sorts(cli, browser, width):
    sizes = {"b10": 10, MARKUP + "x" * 200: 1, "b9": 3, "a": 2}
    rows = [{"name": name, "text": "The tide rose. " * size} for name, size in sizes.items()]
    command = ["score", write_jsonl("t.jsonl", rows), "--model", "length", "--format", "html"]
    assert "Row number" in cli(*command).stdout
    cli(*command, "--id-field", "name", "--out", "page.html")
    with opened(browser, "page.html", width) as page:

        def sorted_by(heading):
            page.get_by_role("button", name=heading, exact=True).press("Enter")
            return [each[:4] for each in page.locator(".overview tbody th").all_inner_texts()]

        assert sorted_by("Score") == ["b10", "b9", "a", "<img"]
        assert sorted_by("Score") == ["a", "b9", "b10", "<img"]
        assert sorted_by("Id") == ["<img", "a", "b9", "b10"]
        assert "No score: the text has only one sentence" in page.inner_text(".overview")
        page.get_by_role("link", name="b9").click()
        page.wait_for_url("**#t3")
        assert "3 sentences" in page.inner_text(":target")


def test_the_overview_has_each_figure_under_its_heading(browser, essay):
    with opened(browser, write("page.html", "".join(as_page([essay, essay])))) as page:
        headings, cells, _ = page.locator(".overview tr").all()
        texts = (row.locator("th, td").all_inner_texts() for row in (headings, cells))
        row = dict(zip(*texts, strict=True))
        assert [row[name] for name in ("Percentile", "Findings", "Focus")] == ["12", "2", "-7.0"]


def test_a_notebook_shows_the_same_and_keeps_its_own_looks(browser, essay):
    cells = f"<meta charset=utf-8><h2 id=own>Notes</h2>{essay._repr_html_()}"
    with opened(browser, write("page.html", "".join(as_page([essay])))) as page:
        on_the_page = page.inner_text(".document")
    with opened(browser, write("notebook.html", cells)) as page:
        assert page.inner_text(".document") == on_the_page
        assert page.evaluate("getComputedStyle(own).fontSize") == "24px"
