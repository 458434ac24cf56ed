"""A suite's report, and its main table as CSV, Markdown and LaTeX."""

from dataclasses import replace
from pathlib import Path

from coherence_eval.base.output import write_whole
from coherence_eval.bench.standings import Standings
from coherence_eval.bench.tables import as_sheet, main_board, notes, set_boards
from coherence_eval.report.formats import table_files
from coherence_eval.report.page import render
from coherence_eval.report.sheets import Unrounded

_COLUMNS = ("model", "set", "metric", "value", "low", "high", "n", "coverage", "gain", "p")


def write_page(standings: Standings, folder: Path) -> None:
    main, remarks = as_sheet(main_board(standings)), notes(standings)
    cells = [each for entry in standings.models.values() for each in entry.cells.items()]
    page = render(
        "bench.html.jinja",
        main=main,
        notes=remarks,
        standings=standings,
        sheets={key: list(map(as_sheet, set_boards(standings, key))) for key in standings.sets},
        warnings={
            key: list(dict.fromkeys(w for own, cell in cells if own == key for w in cell.warnings))
            for key in standings.sets
        },
    )
    write_whole(folder / "report.html", page)
    rows = [
        [name, key, standings.sets[key].metrics[0].name, *(getattr(cell, c) for c in _COLUMNS[3:])]
        for name, entry in standings.models.items()
        for key, cell in entry.cells.items()
    ]
    exported = replace(main, data=Unrounded(_COLUMNS, rows), note=" ".join(remarks))
    for suffix, content in table_files(exported, main.title, standings.suite).items():
        write_whole(folder / f"table.{suffix}", content)
