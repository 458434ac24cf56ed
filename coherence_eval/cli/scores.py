"""Printing a run's results."""

from coherence_eval.cli.terminal import console, print_skipped, print_table, say
from coherence_eval.data.results import Results
from coherence_eval.report.sections import build_sections
from coherence_eval.report.sheets import Sheet, figure

_GAP = 2


def print_results(results: Results) -> None:
    data = results.data
    pieces = f" from {data.sources:,} sources" if data.sources != data.documents else ""
    say(f"{data.documents:,} documents{pieces}, {data.sentences:,} sentences")
    for section in build_sections(results):
        for item in section.items:
            if item.sheet and item.printed:
                say(f"\n{section.task}: {item.title}", "bold")
                _print_sheet(item.sheet)
    notes = [f"{protocol}: {note}." for protocol, note in results.protocols.items()]
    if results.leak_probe:
        wins = figure(results.leak_probe[0].value, "accuracy")
        notes.append(f"The leak probe, which reads no word, wins {wins}% of shuffles here.")
    if notes or results.notes:
        say("\n" + "\n".join(notes + results.notes), "yellow")
    print_skipped(results.skipped)


def _print_sheet(sheet: Sheet) -> None:
    """Print a wide matrix in several parts, each with the first column."""
    widths = [
        max(map(len, column)) + _GAP for column in zip(sheet.columns, *sheet.rows, strict=True)
    ]
    is_matrix = len(sheet.numeric) == len(widths) - 1
    parts = [[0]]
    for column in range(1, len(widths)):
        too_wide = sum(widths[i] for i in [*parts[-1], column]) > console().width
        if is_matrix and too_wide and parts[-1][1:]:
            parts.append([0])
        parts[-1].append(column)
    for number, part in enumerate(parts):
        if number:
            say()
        print_table(
            [sheet.columns[i] for i in part],
            [[row[i] for i in part] for row in sheet.rows],
            numeric=[place for place, i in enumerate(part) if i in sheet.numeric],
        )
