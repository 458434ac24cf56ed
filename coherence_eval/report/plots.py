"""Drawing scores and exhibits as SVG. Importing this loads matplotlib."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from coherence_eval.base.printable import printable
from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.results import RATES, Quoted, Score

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_PROTOCOL_COLOURS = {None: _COLOURS[0], "retained": _COLOURS[1], "reparsed": _COLOURS[2]}
_LINE_STYLES = ("-", "--", ":")
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "coh-eval",
    # A genre or a model may have dollar signs in its name.
    "text.parse_math": False,
    "text.usetex": False,
}
_MOST_LABELLED_ROWS = 20
_THIRDS = (("high", _COLOURS[0]), ("middle", _COLOURS[2]), ("low", _COLOURS[1]))
_LABEL_BOX = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}


@contextmanager
def _drawing(width: float, height: float) -> Iterator[Axes]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The SVG keeps text as text, so the reader's own fonts supply such glyphs.
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        yield Figure(figsize=(width, height)).add_axes((0, 0, 1, 1))


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure: Any = axes.figure
    figure.savefig(text, format="svg", bbox_inches="tight", metadata=blank)
    return text.getvalue()[text.getvalue().index("<svg") :]


def draw_scores(scores: Sequence[Score], quoted: Sequence[Quoted]) -> str:
    """Draw one metric's value and interval for each model, beside the published figures."""
    metric = scores[0].metric
    factor, unit = (100, " (%)") if metric in RATES else (1, "")
    quoted = [each for each in quoted if each.metric == metric and not each.slice]
    names = dict.fromkeys([*(score.model for score in scores), *(each.model for each in quoted)])
    rows = {name: row for row, name in enumerate(names)}
    with _drawing(4.6, 0.3 * len(rows) + 0.2) as axes:
        for score in (score for score in scores if score.value is not None):
            row, colour = rows[score.model], _PROTOCOL_COLOURS[score.protocol]
            if score.low is not None and score.high is not None:
                axes.plot([factor * score.low, factor * score.high], [row, row], color=colour)
            name = score.protocol or "no relations"
            axes.plot(factor * (score.value or 0), row, "o", color=colour, label=name)
        for each in quoted:
            differs = each.corpus_differs or each.protocol_differs
            axes.plot(
                factor * each.value,
                rows[each.model],
                "D",
                color="#555555",
                markersize=4.5,
                markerfacecolor="none" if differs else "#555555",
                label="published" + ", other corpus or protocol" * differs,
            )
        axes.set_yticks(range(len(rows)), list(map(printable, rows)))
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=printable(metric) + unit)
        axes.grid(axis="x", color="#e4e4e4")
        handles, labels = axes.get_legend_handles_labels()
        legend = dict(sorted(zip(labels, handles, strict=True), key=lambda e: "published" in e[0]))
        if legend:
            axes.legend(legend.values(), legend, loc="lower right", bbox_to_anchor=(1, 1), ncols=3)
        return _svg(axes)


def draw_plot(plot: Plot) -> str:
    looks = cycle((colour, style) for style in _LINE_STYLES for colour in _COLOURS)
    with _drawing(5.2, 2.8) as axes:
        handles: list[Any] = []
        for series, (colour, style) in zip(plot.series, looks, strict=False):
            if plot.style == "histogram":
                axes.stairs(series.y, series.x, color=colour, fill=True, alpha=0.12)
                handles.append(axes.stairs(series.y, series.x, color=colour, linestyle=style))
            elif plot.style == "scatter":
                look: Any = {"color": colour, "alpha": min(0.7, 12 / (len(series.x) + 1) ** 0.5)}
                handles += axes.plot(series.x, series.y, "o", markersize=3, mew=0, **look)
            else:
                handles += axes.plot(series.x, series.y, "o", color=colour, ls=style, markersize=3)
            if series.low and series.high:
                axes.fill_between(series.x, series.low, series.high, color=colour, alpha=0.12, lw=0)
        if plot.log_y and any(y > 0 for series in plot.series for y in series.y):
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        if all(x == round(x) for series in plot.series for x in series.x):
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel=printable(plot.x_label), ylabel=printable(plot.y_label))
        names = [printable(series.name) for series in plot.series]
        across = 3 if max(map(len, names), default=0) < 20 else 1
        axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=across)
        return _svg(axes)


def draw_parallel(table: Table) -> str:
    rows = sorted(table.rows, key=lambda row: float(row[-1] or 0))
    *options, figures = zip(*rows, strict=True)
    with _drawing(1.1 * len(table.columns), 2.8) as axes:
        heights = []
        for x, values in enumerate([*options, figures]):
            if x < len(options):
                steps = sorted(set(values))
                own = [(steps.index(each) + 0.5) / len(steps) for each in values]
                # Lines that share a value fan out a little, or they would hide each other.
                heights.append(np.array(own) + np.linspace(-0.02, 0.02, len(rows)))
                labels = {y: printable(str(each)) for y, each in zip(own, values, strict=True)}
            else:
                heights.append(np.interp(values, [values[0], values[-1]], [0.05, 0.95]))
                labels = {heights[-1][i]: f"{values[i]:.{table.decimals}f}" for i in (0, -1)}
            axes.axvline(x, color="#999999", linewidth=0.8)
            for y, text in labels.items():
                axes.text(x + 0.04, y, text, va="center", bbox=_LABEL_BOX)
        lines = {}
        for rank, line in enumerate(np.transpose(heights)):
            name, colour = _THIRDS[3 * (len(rows) - 1 - rank) // len(rows)]
            (lines[name],) = axes.plot(line, color=colour, alpha=0.8, linewidth=1.2)
        axes.set_xticks(range(len(table.columns)), list(map(printable, table.columns)))
        axes.set(yticks=[], ylim=(0, 1))
        axes.spines[:].set_visible(False)
        axes.legend(lines.values(), lines, loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
        return _svg(axes)


def draw_heatmap(heatmap: Heatmap) -> str:
    factor = 100 if heatmap.scale == "rate" else 1
    values = np.ma.masked_invalid(np.array(heatmap.values, dtype=np.float64) * factor)
    height, width = values.shape
    cell = 0.36 if max(height, width) > 6 else 0.6
    labelled = max(height, width) <= _MOST_LABELLED_ROWS
    cell = cell if labelled else 0.16
    norm, colours = _colour_scale(values.compressed(), heatmap.scale == "signed")
    with _drawing(cell * width, 0.8 * cell * height if labelled else cell * height) as axes:
        mesh = axes.pcolormesh(values, norm=norm, cmap=colours)
        for row, column in np.argwhere(~np.ma.getmaskarray(values) & labelled):
            value = values[row, column]
            red, green, blue, _ = mesh.cmap(float(norm(value)))
            label = axes.text(
                column + 0.5,
                row + 0.5,
                f"{value:z.{1 if factor > 1 or abs(values).max() >= 10 else 2}f}",
                color="white" if 0.3 * red + 0.6 * green + 0.1 * blue < 0.5 else "black",
                fontsize=7,
                ha="center",
                va="center",
            )
            label.set_in_layout(False)
        names = list(map(printable, heatmap.columns))
        axes.set_xticks(
            np.arange(width) + 0.5, names, rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(np.arange(height) + 0.5, list(map(printable, heatmap.rows)))
        axes.set(xlabel=printable(heatmap.column_label), ylabel=printable(heatmap.row_label))
        axes.invert_yaxis()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        if not labelled:
            axes.figure.colorbar(mesh, cax=axes.inset_axes((1.02, 0, 0.02, 1)))
        return _svg(axes)


def _colour_scale(values: np.ndarray[Any, Any], signed: bool) -> tuple[Normalize, str]:
    top = float(np.abs(values).max(initial=0)) or 1
    if signed:
        return Normalize(-top, top), "RdBu_r"
    # Where a few cells hold most of the mass, a linear scale would leave the rest blank.
    if len(values) and np.median(values) < top / 10:
        return PowerNorm(0.5, 0, top), "Blues"
    return Normalize(float(values.min(initial=top)), top), "Blues"
