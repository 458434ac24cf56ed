"""Writing a sheet as CSV, Markdown or LaTeX. Text from users' files stays text in each."""

import csv
import io
import re
from collections.abc import Callable

from coherence_eval.base.printable import printable
from coherence_eval.report.sheets import Sheet, Value

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, LaTeX would read these as part of the line break before it.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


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


def as_latex(sheet: Sheet) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(_one_line(cell).translate(_LATEX) for cell in cells) + r" \\"

    alignment = "".join("r" if i in sheet.numeric else "l" for i in range(len(sheet.columns)))
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            line(sheet.columns),
            r"\midrule",
            *map(line, sheet.rows),
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


FORMATS: dict[str, Callable[[Sheet], str]] = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
