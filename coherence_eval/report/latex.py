"""A sheet as a table for a paper. It needs the package booktabs, and no other."""

import re
from collections.abc import Sequence
from dataclasses import replace

from coherence_eval.base.printable import printable
from coherence_eval.report.sheets import Sheet

_ROWS_ON_A_PAGE = 30
_NARROWEST_TEXT = 10
# The characters that fit across an article's page in each size of type.
_SIZES = {"": 62, r"\small": 72, r"\footnotesize": 77, r"\scriptsize": 84}
_WIDEST = max(_SIZES.values())

_SPELLINGS = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    '"': "''",
    # At the start of a row, LaTeX would read these as part of the line break before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\N{MINUS SIGN}": "$-$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "±": r"$\pm$",
    "→": r"$\rightarrow$",
    "‖": r"$\|$",
}
_MINUS = re.compile(r"(?<![^\s\[(])-(?=\.?\d)")
# pdfLaTeX's usual fonts have only ASCII, most accented Latin letters, dashes and quotes.
_UNUSUAL = re.compile(r"[ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų]|[^ -~À-ž\u2013\u2014\u2018\u2019\u201c\u201d…]")


def as_latex(sheet: Sheet, name: str = "") -> str:
    """Write the sheet with its caption. One that is too long or too wide becomes several tables."""
    caption = f"{sheet.title}. {sheet.note} {sheet.stars_note}".strip()
    starts = range(0, max(1, len(sheet.rows)), _ROWS_ON_A_PAGE)
    # The code that stands in for a character is eight long.
    spelled = [
        [_UNUSUAL.sub("x" * 8, cell.replace("≤", "<")) for cell in row]
        for row in [sheet.columns, *sheet.rows]
    ]
    measured = replace(sheet, columns=spelled[0], rows=spelled[1:])
    parts = [(start, part) for part in measured.parts(_WIDEST) for start in starts]
    tables = []
    for number, (start, columns) in enumerate(parts):
        width = sum(measured.widths[column] + 2 for column in columns)
        size = next((size for size, fits in _SIZES.items() if width <= fits), r"\scriptsize")
        lines = [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{_text(f'{sheet.title}, continued.' if number else caption)}}}",
            rf"\label{{tab:{name}}}" * bool(name and not number),
            size and size + r"\setlength{\tabcolsep}{3pt}",
            *_tabular(sheet, range(start, min(start + _ROWS_ON_A_PAGE, len(sheet.rows))), columns),
            r"\end{table}",
            r"\clearpage" * (number % 10 == 9),  # LaTeX holds only so many tables back.
        ]
        tables.append("\n".join(filter(None, lines)) + "\n")
    return "% Needs \\usepackage{booktabs}\n" + "\n".join(tables)


def _tabular(sheet: Sheet, rows: range, columns: Sequence[int]) -> list[str]:
    longest = _longest_text(sheet, columns)

    def cell(row: int, column: int) -> str:
        if column not in sheet.numeric and sheet.widths[column] > longest:
            text = _text(sheet.rows[row][column]).replace(",", r",\allowbreak{}")
            return rf"\parbox[t]{{{0.55 * longest:.1f}em}}{{\raggedright {text}\strut}}"
        stars = sheet.stars.get((row, column))
        # The stars hang into the gap, so that the digits stay in line.
        return _text(sheet.rows[row][column]) + (rf"\rlap{{$^{{{stars}}}$}}" if stars else "")

    starred = {column for (_, column), stars in sheet.stars.items() if stars}
    alignment = "".join(
        ("r" if column in sheet.numeric else "l") + r"@{\hspace{2em}}" * (column in starred)
        for column in columns
    )
    return [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        " & ".join(_text(sheet.columns[column]) for column in columns) + r" \\",
        r"\midrule",
        *(" & ".join(cell(row, column) for column in columns) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _longest_text(sheet: Sheet, columns: Sequence[int]) -> int:
    """Return the length at which text must wrap, for these columns to fit the page."""
    for longest in range(_WIDEST, _NARROWEST_TEXT, -1):
        own = (
            sheet.widths[i] if i in sheet.numeric else min(sheet.widths[i], longest)
            for i in columns
        )
        if sum(own) + 2 * len(columns) <= _WIDEST:
            return longest
    return _NARROWEST_TEXT


def _text(text: str) -> str:
    text = " ".join(printable(text).split()).replace(" -> ", " → ")
    return "".join(map(_character, _MINUS.sub("\N{MINUS SIGN}", text)))


def _character(character: str) -> str:
    if character in _SPELLINGS or not _UNUSUAL.match(character):
        return _SPELLINGS.get(character, character)
    # pdfLaTeX would stop at it, and shows its code instead. XeLaTeX and LuaLaTeX set it.
    return rf"{{\ifdefined\Umathchar {character}\else(U+{ord(character):04X})\fi}}"
