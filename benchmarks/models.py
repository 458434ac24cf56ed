"""Keep the tables of docs/choosing.md: run models on the small suites, and write the page anew.

python -m benchmarks.models                          write the page from the stored figures
python -m benchmarks.models DATA MODEL... [FLAG...]  first add these models, or redo them

DATA is the folder that `coh-eval bench --data` takes, and the flags are that command's too. The
figures are kept in benchmarks/standings.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from coherence_eval.bench.standings import Standings
from coherence_eval.bench.tables import Board, Figure, main_board, notes

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "choosing.md"
STORED = ROOT / "benchmarks" / "standings"
WORK = ROOT / "results" / "choosing"
SUITES = ("ratings-small", "order-small", "faults-small")


def run_models(data: str, arguments: list[str]) -> None:
    STORED.mkdir(exist_ok=True)
    for suite in SUITES:
        (WORK / suite).mkdir(parents=True, exist_ok=True)
        if (STORED / f"{suite}.json").exists():
            shutil.copy(STORED / f"{suite}.json", WORK / suite / "bench.json")
    command = ["coherence_eval", "bench", "--small", "--data", data, "--out", str(WORK)]
    try:
        subprocess.run([sys.executable, "-m", *command, *arguments], check=True)
    finally:  # What a stopped run had finished is kept.
        for suite in SUITES:
            if (WORK / suite / "bench.json").exists():
                shutil.copy(WORK / suite / "bench.json", STORED / f"{suite}.json")


def as_markdown(board: Board) -> str:
    def cell(figure: Figure) -> str:
        text = figure.text + f"<br><sub>{figure.span}</sub>" * bool(figure.span)
        return re.sub(r"-(?=\d)", "\N{MINUS SIGN}", text)

    rows = [["Model", *board.columns], ["---", *["---:"] * len(board.columns)]]
    rows += [[f"`{name}`", *map(cell, row)] for name, row in board.rows.items()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def section(suite: str) -> str:
    standings = Standings.load(STORED / f"{suite}.json")
    remarks = "".join(f"- {note}\n" for note in notes(standings))
    board = main_board(standings, by_processor=True)
    if suite != SUITES[-1]:  # The last column, the speed, is the same measurement in each.
        rows = {name: row[:-1] for name, row in board.rows.items()}
        board = Board(board.title, board.columns[:-1], rows)
    return f"{as_markdown(board)}\n{remarks}"


def written(page: str) -> str:
    """Return the page with the text between each suite's two marks made anew."""
    for suite in SUITES:
        before, start, rest = page.partition(f"<!-- {suite}: from benchmarks/models.py -->\n")
        _, end, after = rest.partition(f"<!-- end of {suite} -->\n")
        if not end:
            sys.exit(f"{PAGE} lacks the marks for {suite}")
        page = f"{before}{start}\n{section(suite)}\n{end}{after}"
    return page


if __name__ == "__main__":
    if len(sys.argv) == 2:
        sys.exit(__doc__)
    if sys.argv[1:]:
        run_models(sys.argv[1], sys.argv[2:])
    PAGE.write_text(written(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
