"""A table as it is shown, for the terminal, the page and the exports alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from coherence_eval.data.exhibits import Heatmap, Table

Value = str | int | float | None

MEAN = "mean"


class Unrounded(NamedTuple):
    """The unrounded values behind a sheet, for CSV. Rates are fractions."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Value]]


@dataclass(frozen=True)
class Sheet:
    """`numeric` holds the columns that align right.

    A paper's table has the `note` in its caption, and `stars` after the cells, by row and column,
    which `stars_note` explains.
    """

    title: str
    columns: list[str]
    rows: list[list[str]]
    numeric: Sequence[int]
    data: Unrounded
    note: str = ""
    stars: Mapping[tuple[int, int], str] = field(default_factory=dict)
    stars_note: str = ""

    @cached_property
    def widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(self.columns, *self.rows, strict=True)]

    def parts(self, width: int, gap: int = 2) -> list[list[int]]:
        """Share a matrix's columns among parts of this many characters, each with the first."""
        widths = self.widths
        is_matrix = len(self.numeric) == len(widths) - 1
        parts = [[0]]
        for column in range(1, len(widths)):
            too_wide = sum(widths[i] + gap for i in [*parts[-1], column]) > width
            if is_matrix and too_wide and parts[-1][1:]:
                parts.append([0])
            parts[-1].append(column)
        return parts


def with_means(heatmap: Heatmap) -> Heatmap:
    """Add a last column and a last row of means, if the heatmap asks for them."""
    if not heatmap.means:
        return heatmap
    rows = [[*row, _mean(row)] for row in heatmap.values]
    last = [*map(_mean, zip(*heatmap.values, strict=True)), _mean(chain(*heatmap.values))]
    names = {"rows": [*heatmap.rows, MEAN], "columns": [*heatmap.columns, MEAN]}
    return heatmap.model_copy(update=names | {"values": [*rows, last]})


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def unit_of(heatmap: Heatmap) -> str:
    if heatmap.scale == "rate" and "%" not in heatmap.unit and "percent" not in heatmap.unit:
        return f"{heatmap.unit} (%)" if heatmap.unit else "percent"
    return heatmap.unit


def exhibit_sheet(exhibit: Table | Heatmap) -> Sheet:
    rows: Sequence[Sequence[Value]]
    notes = [exhibit.note]
    if isinstance(exhibit, Table):
        columns, rows, factor, decimals = exhibit.columns, exhibit.rows, 1, exhibit.decimals
    else:
        full = with_means(exhibit)
        columns = [f"{full.row_label} \\ {full.column_label}", *full.columns]
        rows = [[name, *own] for name, own in zip(full.rows, full.values, strict=True)]
        factor, decimals = (100, 1) if exhibit.scale == "rate" else (1, 2)
        notes.append(f"Unit: {unit_of(exhibit)}." if unit_of(exhibit) else "")
        notes.append("A mean counts each filled cell of its row or column once." * exhibit.means)
    if any(value is None for row in rows for value in row):
        notes.append("A blank cell has no value, because that case never occurred.")

    def shown(value: Value) -> str:
        if isinstance(value, float):
            tiny = (
                0 < abs(factor * value) < 10**-decimals
                and isinstance(exhibit, Table)
                and exhibit.plot
            )
            return f"{value:g}" if tiny else f"{factor * value:z,.{decimals}f}"
        return f"{value:,}" if isinstance(value, int) else value or ""

    numeric = [i for i in range(len(columns)) if not any(isinstance(row[i], str) for row in rows)]
    cells = [list(map(shown, row)) for row in rows]
    note = " ".join(filter(None, notes))
    return Sheet(exhibit.title, columns, cells, numeric, Unrounded(columns, rows), note)
