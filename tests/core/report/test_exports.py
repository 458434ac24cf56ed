import csv
import io
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest

from coherence_eval import Heatmap, Results, Table
from coherence_eval.report import write_report
from coherence_eval.report.formats import as_csv, as_markdown
from coherence_eval.report.latex import as_latex
from coherence_eval.report.sheets import exhibit_sheet
from coherence_eval.report.significance import holm
from tests.builders import absent, write
from tests.core.report.conftest import MODEL

ROWS = [["=1+1", -1.5], ["[a](b) | <i>_x_\n", 2.0], [r"\input{x} 5% & $#~^", None]]


def compiled(*tables):
    """Return the text of the PDF that pdfLaTeX makes of these tables, and its log."""
    if not shutil.which("pdflatex"):
        absent("needs pdflatex: Debian's texlive-latex-base and texlive-latex-recommended")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    write("paper.tex", "\n".join([start, *tables, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    pages = pypdfium2.PdfDocument(Path("paper.pdf").read_bytes())
    return " ".join(
        " ".join(p.get_textpage().get_text_bounded() for p in pages).split()
    ), done.stdout


def test_report_needs_only_the_results(out, cli):
    shutil.copy(out / "results.json", ".")
    cli("report", "results.json")
    assert Path("report.html").read_text() == (out / "report.html").read_text()
    plots = list(Path("plots").glob("*.svg"))
    assert plots
    for file in plots:
        assert ElementTree.parse(file).getroot().tag.endswith("svg")
        assert len(pypdfium2.PdfDocument(file.with_suffix(".pdf").read_bytes())) == 1
    (chart,) = pypdfium2.PdfDocument(Path("plots/shuffle-scores.pdf").read_bytes())
    assert MODEL in chart.get_textpage().get_text_bounded()

    row, _ = csv.DictReader(io.StringIO(Path("tables/shuffle-against-grid.csv").read_text()))
    comparison = Results.load("results.json").comparisons[0]
    assert (float(row["difference"]), float(row["p"])) == (comparison.difference, comparison.p)
    assert row["protocol"] == "retained"
    assert "retained" in Path("tables/shuffle-against-grid.md").read_text()

    text, log = compiled(*(file.read_text() for file in sorted(Path("tables").glob("*.tex"))))
    assert "Overfull" not in log
    for words in ("Scores (in percent, n = 960)", "Against grid", "retained", "(U+732B)"):
        assert words in text
    assert "100.0\\rlap{$^{***}$}" in Path("tables/shuffle-scores.tex").read_text()


def test_text_stays_text_in_exports():
    sheet = exhibit_sheet(Table(task="t", title="T", columns=["@name", "n"], rows=ROWS))
    assert list(csv.reader(io.StringIO(as_csv(sheet))))[:2] == [["'@name", "n"], ["'=1+1", "-1.5"]]
    assert as_markdown(sheet).splitlines()[3] == r"| [a]\(b) \| \<i>\_x\_  | 2.00 |"
    text, _ = compiled(as_latex(sheet))
    assert "=1+1 \N{MINUS SIGN}1.50" in text
    assert r"\input{x} 5% & $#" in text


def test_latex_takes_any_character_and_any_size():
    characters = "".join(map(chr, [*range(1, 0x250), *range(0x2010, 0x2027), 0x1F600]))
    rows = [[characters[start : start + 5], *range(40)] for start in range(0, len(characters), 5)]
    columns = ["letters", *(f"c{number}" for number in range(40))]
    table = Table(task="t", title="50% of #1", columns=columns, rows=[*rows, ["last", *range(40)]])
    text, log = compiled(as_latex(exhibit_sheet(table)))
    assert "too large" not in log
    assert "c39" in text
    assert "last 0 1 2" in text


def test_a_heatmaps_means_leave_out_its_blank_cells():
    names = {"row_label": "r", "column_label": "c", "rows": ["a", "b"], "columns": ["x", "y"]}
    values = [[0.2, 0.4], [0.9, None]]
    heatmap = Heatmap(task="t", title="T", values=values, scale="rate", means=True, **names)
    assert exhibit_sheet(heatmap).rows == [
        ["a", "20.0", "40.0", "30.0"],
        ["b", "90.0", "", "90.0"],
        ["mean", "55.0", "40.0", "50.0"],
    ]


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.9, 0.6]) == [1, 1]


def with_p_values(out, *p_values):
    results = Results.load(out / "results.json")
    comparisons = [
        each.model_copy(update={"p": p, "sources": 6, "low": 0.01, "caution": None})
        for each, p in zip(results.comparisons, p_values, strict=True)
    ]
    return results.model_copy(update={"comparisons": comparisons, "exhibits": []})


def test_the_stars_follow_holm_on_request(out, cli):
    with_p_values(out, 0.03, 0.04).save("results.json")
    table = Path("tables/shuffle-against-grid.tex")
    cli("report", ".")
    assert "0.0300 & 0.0600" in table.read_text()
    assert table.read_text().count("$^{*}$") == 2
    cli("report", ".", "--holm")
    assert "$^{*" not in table.read_text()
    assert "after Holm's correction" in table.read_text()


def test_an_interval_that_disagrees_with_its_test_gets_a_word(out):
    write_report(with_p_values(out, 0.06, 0.03), Path())
    page = Path("report.html").read_text()
    assert page.count("The interval excludes 0") == 1
    assert "p is 0.06. An interval from 6 sources" in page
