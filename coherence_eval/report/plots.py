"""Drawing scores and exhibits as SVG or PDF. Importing this loads matplotlib."""

import io
import warnings
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from coherence_eval.base.printable import printable
from coherence_eval.data.exhibits import Heatmap, Plot, Table
from coherence_eval.data.metrics import Metric
from coherence_eval.data.results import Quoted, Score
from coherence_eval.report.heatmaps import draw_heatmap
from coherence_eval.report.subjects import Form, ScoreChart, Subject
from coherence_eval.report.words import axis_label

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
    "pdf.fonttype": 42,  # Publishers refuse the Type 3 fonts that are the default.
    "svg.fonttype": "none",
    "svg.hashsalt": "coh-eval",
    # A genre or a model may have dollar signs in its name.
    "text.parse_math": False,
    "text.usetex": False,
}
# Without a date or a version, the same results give the same file.
_UNDATED = {"svg": ("Creator", "Date", "Format", "Type"), "pdf": ("Creator", "CreationDate")}
_THIRDS = (("high", _COLOURS[0]), ("middle", _COLOURS[2]), ("low", _COLOURS[1]))
_LABEL_BOX = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}


def render(subject: Subject, form: Form) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # An SVG keeps text as text, so the reader's own fonts supply such glyphs.
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        content = io.BytesIO()
        metadata = dict.fromkeys(_UNDATED[form])
        _draw(subject).savefig(content, format=form, bbox_inches="tight", metadata=metadata)
    return content.getvalue()


def _draw(subject: Subject) -> Any:
    if isinstance(subject, Heatmap):
        return draw_heatmap(subject)
    if isinstance(subject, ScoreChart):
        return _draw_scores(*subject).figure
    return (_draw_plot(subject) if isinstance(subject, Plot) else _draw_parallel(subject)).figure


def _axes(width: float, height: float) -> Axes:
    return Figure(figsize=(width, height)).add_axes((0, 0, 1, 1))


def _draw_scores(metric: Metric, scores: Sequence[Score], quoted: Sequence[Quoted]) -> Axes:
    factor = 100 if metric.unit == "rate" else 1
    quoted = [each for each in quoted if each.metric == metric.name and not each.slice]
    names = dict.fromkeys([*(score.model for score in scores), *(each.model for each in quoted)])
    has_protocols = any(score.protocol for score in scores)
    rows = {name: row for row, name in enumerate(names)}
    axes = _axes(3.3, 0.3 * len(rows) + 0.2)
    for score in (score for score in scores if score.value is not None):
        row, colour = rows[score.model], _PROTOCOL_COLOURS[score.protocol]
        if score.low is not None and score.high is not None:
            axes.plot([factor * score.low, factor * score.high], [row, row], color=colour)
        name = score.protocol or ("no protocol" if has_protocols else "this run")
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
            label="published" + ", not comparable" * differs,
        )
    axes.set_yticks(range(len(rows)), list(map(printable, rows)))
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=printable(axis_label(metric)))
    axes.grid(axis="x", color="#e4e4e4")
    handles, labels = axes.get_legend_handles_labels()
    legend = dict(sorted(zip(labels, handles, strict=True), key=lambda e: "published" in e[0]))
    if legend:
        axes.legend(legend.values(), legend, loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
    return axes


def _draw_plot(plot: Plot) -> Axes:
    looks = cycle((colour, style) for style in _LINE_STYLES for colour in _COLOURS)
    axes = _axes(4.6, 2.8)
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
    return axes


def _draw_parallel(table: Table) -> Axes:
    rows = sorted(table.rows, key=lambda row: float(row[-1] or 0))
    *options, figures = zip(*rows, strict=True)
    axes = _axes(1.1 * len(table.columns), 2.8)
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
    return axes
