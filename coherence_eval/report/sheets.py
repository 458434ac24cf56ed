"""Results as tables, for the terminal, the page and the exports alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coherence_eval.data.exhibits import Heatmap, Table
from coherence_eval.data.results import CORRELATIONS, RATES, Comparison, Quoted, Row, Score

# Recall equals accuracy wherever both are reported. It stays in results.json and the CSV.
_REPEATS = {"recall": "accuracy"}

Value = str | int | float | None


class Unrounded(NamedTuple):
    """The unrounded values behind a sheet, for CSV. Rates are fractions."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Value]]


@dataclass(frozen=True)
class Sheet:
    """A table as it is shown. `numeric` holds the columns that align right."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    numeric: Sequence[int]
    data: Unrounded


def score_sheet(scores: Sequence[Score]) -> Sheet:
    """Lay out a row for each model, with the first metric's interval."""
    metrics = list(dict.fromkeys(score.metric for score in scores))
    metrics = [metric for metric in metrics if _REPEATS.get(metric) not in metrics]
    by_model: dict[str, dict[str, Score]] = {}
    for score in scores:
        by_model.setdefault(score.model, {})[score.metric] = score
    rows = []
    for model, own in by_model.items():
        first, *rest = (figure(own[m].value, m) if m in own else "" for m in metrics)
        span = _span(own[metrics[0]]) if metrics[0] in own else ""
        rows.append([model, first, span, *rest, _protocol(next(iter(own.values())))])
    sizes = sorted({score.n for score in scores if score.metric == metrics[0]})
    unit = "in percent, " if RATES.issuperset(metrics) else ""
    return Sheet(
        title=f"Scores ({unit}n = {' or '.join(f'{size:,}' for size in sizes)})",
        columns=["model", metrics[0], "95% CI", *metrics[1:], "protocol"],
        rows=rows,
        numeric=range(1, len(metrics) + 2),
        data=_records(scores),
    )


def slice_sheet(scores: Sequence[Score]) -> Sheet:
    rows = [
        [label(s), s.metric, figure(s.value, s.metric), _span(s), f"{s.n:,}", _protocol(s)]
        for s in scores
    ]
    columns = ["model and part", "metric", "value", "95% CI", "n", "protocol"]
    return Sheet("Every score, by part", columns, rows, (2, 3, 4), _records(scores))


def comparison_sheet(comparisons: Sequence[Comparison], scores: Sequence[Score]) -> Sheet:
    baseline, metric = comparisons[0].baseline, comparisons[0].metric
    own = {label(score): score for score in scores if score.metric == metric}
    rows = []
    if first := own.get(baseline):
        rows.append([baseline, figure(first.value, metric), "", "", "", _protocol(first)])
    for each in comparisons:
        score = own.get(label(each))
        rows.append(
            [
                label(each),
                figure(score.value, metric) if score else "",
                figure(each.difference, metric, "+"),
                _span(each, "+"),
                f"{each.p:.4f}",
                _protocol(score or each),
            ]
        )
    columns = ["model", metric, "difference", "95% CI", "p", "protocol"]
    return Sheet(f"Against {baseline}", columns, rows, range(1, 5), _records(comparisons))


def published_sheet(quoted: Sequence[Quoted], scores: Sequence[Score]) -> Sheet:
    own = {(label(score), score.metric): score.value for score in scores}
    rows = [
        [
            label(each),
            each.metric,
            figure(own.get((label(each), each.metric)), each.metric),
            f"{100 * each.value:.2f}" if each.metric in RATES else f"{each.value:g}",
            each.source,
            each.corpus + " (differs)" * each.corpus_differs,
            _protocol(each) + " (differs)" * each.protocol_differs,
        ]
        for each in quoted
    ]
    columns = ["model", "metric", "here", "published", "source", "its corpus", "its protocol"]
    return Sheet("Published figures", columns, rows, (2, 3), _records(quoted))


def exhibit_sheet(exhibit: Table | Heatmap) -> Sheet:
    rows: Sequence[Sequence[Value]]
    if isinstance(exhibit, Table):
        columns, rows, factor, decimals = exhibit.columns, exhibit.rows, 1, exhibit.decimals
    else:
        columns = [f"{exhibit.row_label} \\ {exhibit.column_label}", *exhibit.columns]
        rows = [[name, *own] for name, own in zip(exhibit.rows, exhibit.values, strict=True)]
        factor, decimals = (100, 1) if exhibit.scale == "rate" else (1, 2)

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
    return Sheet(exhibit.title, columns, cells, numeric, Unrounded(columns, rows))


def label(row: Row) -> str:
    return " ".join([row.model, *(f"{key}={value}" for key, value in row.slice.items())])


def figure(value: float | None, metric: str, sign: str = "") -> str:
    if value is None:
        return "n/a"
    if metric in RATES:
        return _unsigned_zero(f"{100 * value:{sign}.1f}")
    whole = value == round(value) and metric not in CORRELATIONS
    decimals = 0 if whole else 1 if abs(value) >= 10 else 3
    return _unsigned_zero(f"{value:{sign},.{decimals}f}")


def _unsigned_zero(text: str) -> str:
    return text if text.strip("+-0.") else text.lstrip("+-")


def _span(row: Score | Comparison, sign: str = "") -> str:
    if row.low is None:
        return ""
    return f"[{figure(row.low, row.metric, sign)}, {figure(row.high, row.metric, sign)}]"


def _protocol(row: Score | Comparison | Quoted) -> str:
    return row.protocol or "no relations"


def _records(rows: Sequence[Row]) -> Unrounded:
    parts = list(dict.fromkeys(key for row in rows for key in row.slice))
    fields = [name for name in type(rows[0]).model_fields if name != "slice"]
    return Unrounded(
        [*fields, *(f"slice.{key}" for key in parts)],
        [[*(getattr(row, name) for name in fields), *map(row.slice.get, parts)] for row in rows],
    )
