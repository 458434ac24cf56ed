"""Tables and plots as plain data. A task yields them, and the report draws any task's."""

from typing import Annotated, Literal

from pydantic import Field

from coherence_eval.base.records import Protocol, Record


class Exhibit(Record):
    """`model` is None where it shows several. A `detail` is in the report alone."""

    task: str
    model: str | None = None
    title: str
    note: str = ""
    detail: bool = False
    protocol: Protocol | None = None


class Table(Exhibit):
    """With `plot`, each row is also a line through parallel axes, coloured by its last value."""

    kind: Literal["table"] = "table"
    columns: list[str]
    rows: list[list[str | int | float | None]]
    decimals: int = 2
    plot: Literal["parallel"] | None = None


class Heatmap(Exhibit):
    """`values[i][j]` belongs to `rows[i]` and `columns[j]`. Rates are shown as percentages.

    `unit` says what the values are, beside the colour bar. With `means`, the report adds the mean
    of each row and of each column.
    """

    kind: Literal["heatmap"] = "heatmap"
    row_label: str
    column_label: str
    rows: list[str]
    columns: list[str]
    values: list[list[float | None]]
    scale: Literal["rate", "amount", "signed"] = "amount"
    unit: str = ""
    means: bool = False


class Series(Record):
    """A line with an optional band, or points. In a histogram, `x` holds the edges of the bins."""

    name: str
    x: list[float]
    y: list[float]
    low: list[float] | None = None
    high: list[float] | None = None


class Plot(Exhibit):
    kind: Literal["plot"] = "plot"
    style: Literal["lines", "histogram", "scatter"] = "lines"
    x_label: str
    y_label: str
    series: list[Series]
    log_y: bool = False


AnyExhibit = Annotated[Table | Heatmap | Plot, Field(discriminator="kind")]
