"""Writing a sheet as CSV, Markdown or LaTeX. Text from users' files stays text in each."""

import csv
import io
import re
from dataclasses import replace

from coherence_eval.base.printable import printable
from coherence_eval.report.latex import as_latex
from coherence_eval.report.sheets import Sheet, Value


def table_files(sheet: Sheet, title: str, name: str) -> dict[str, str]:
    """Return the sheet in each format, by the suffix of its file."""
    latex = as_latex(replace(sheet, title=title), name)
    return {"csv": as_csv(sheet), "md": as_markdown(sheet), "tex": latex}


def as_csv(sheet: Sheet) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        map(no_formula, row) for row in [sheet.data.columns, *sheet.data.rows]
    )
    return text.getvalue()


def no_formula(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_markdown(sheet: Sheet) -> str:
    def line(cells: list[str]) -> str:
        escaped = (re.sub(r"[\\`*_<|&$~!]|(?<=\])[(\[]", r"\\\g<0>", _one_line(c)) for c in cells)
        return f"| {' | '.join(escaped)} |\n"

    rule = "|".join("---:" if i in sheet.numeric else "---" for i in range(len(sheet.columns)))
    return f"{line(sheet.columns)}|{rule}|\n" + "".join(map(line, sheet.rows))


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")
