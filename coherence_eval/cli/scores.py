"""Printing a run's results."""

from coherence_eval.cli.terminal import console, print_skipped, print_table, say
from coherence_eval.data.results import Results
from coherence_eval.report.sections import build_sections
from coherence_eval.report.sheets import Sheet
from coherence_eval.report.words import cautions, corpus_lines


def print_results(results: Results) -> None:
    say("\n".join(corpus_lines(results)))
    for section in build_sections(results):
        if section.corpora:
            say(f"\n{section.task}: {section.corpora}")
        for item in section.items:
            if item.sheet and item.printed:
                say(f"\n{section.task}: {item.title}", "bold")
                print_sheet(item.sheet)
                for caution in item.cautions:
                    say(caution, "yellow")
    if notes := cautions(results):
        say("\n" + "\n".join(notes), "yellow")
    print_skipped(results.skipped)


def print_sheet(sheet: Sheet) -> None:
    """Print a wide matrix in several parts, each with the first column."""
    for number, part in enumerate(sheet.parts(console().width)):
        if number:
            say()
        print_table(
            [sheet.columns[i] for i in part],
            [[row[i] for i in part] for row in sheet.rows],
            numeric=[place for place, i in enumerate(part) if i in sheet.numeric],
        )
