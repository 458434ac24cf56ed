"""One task's scores, comparisons and published figures as sheets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from coherence_eval.data.metrics import Metric
from coherence_eval.data.results import Comparison, Quoted, Results, Row, Score
from coherence_eval.report import significance
from coherence_eval.report.sheets import Sheet, Unrounded
from coherence_eval.report.words import as_words, axis_label, figure, label

# Recall equals accuracy wherever both are reported. It stays in results.json and the CSV.
_REPEATS = {"recall": "accuracy"}
_INTERVALS = "CI is the confidence interval, from resampling source documents."


@dataclass(frozen=True)
class ScoreSheets:
    """With `holm`, the stars follow the corrected p."""

    results: Results
    task: str
    holm: bool = False

    def metric(self, name: str) -> Metric:
        return self.results.metric(self.task, name)

    def shown_metrics(self, scores: Iterable[Score]) -> list[Metric]:
        names = list(dict.fromkeys(score.metric for score in scores))
        return [self.metric(name) for name in names if _REPEATS.get(name) not in names]

    def headline(self, scores: Sequence[Score], against: Sequence[Comparison] = ()) -> Sheet:
        """Lay out a row for each model, with the first metric's interval and spread."""
        first, *rest = metrics = self.shown_metrics(scores)
        by_model: dict[str, dict[str, Score]] = {}
        for score in scores:
            by_model.setdefault(score.model, {})[score.metric] = score
        spreads = any(score.spread is not None for score in scores)
        rows = []
        for own in by_model.values():
            value, *others = (
                figure(own[m.name].value, m) if m.name in own else "" for m in metrics
            )
            main = own.get(first.name)
            doubt = [self._span(main), *[figure(main.spread, first)] * spreads] if main else []
            doubt = doubt or [""] * (1 + spreads)
            rows.append([self._name(next(iter(own.values()))), value, *doubt, *others])
        all_rates = all(metric.unit == "rate" for metric in metrics)
        heads = [as_words(m.name) if all_rates else axis_label(m) for m in (first, *rest)]
        columns = ["model", heads[0], "95% CI", *["s.d."] * spreads, *heads[1:]]
        sizes = _sizes(score for score in scores if score.metric == first.name)
        notes = [_INTERVALS]
        if spreads:
            notes.append("Figures are means over the seeds; s.d. is their standard deviation.")
        tested = dict(zip((each.model for each in against), self._stars(against), strict=True))
        stars = {(row, 1): tested[model] for row, model in enumerate(by_model) if model in tested}
        title = f"Scores ({'in percent, ' * all_rates}{sizes})"
        sheet = Sheet(title, columns, rows, range(1, len(columns)), _records(scores))
        sheet = replace(sheet, note=" ".join(notes), stars=stars)
        if stars:
            sheet = replace(sheet, stars_note=self._stars_note(against[0].baseline))
        return _with_protocols(sheet, [next(iter(own.values())) for own in by_model.values()])

    def seeds(self, scores: Sequence[Score]) -> Sheet:
        """Lay out the first metric with a column for each seed."""
        metric = self.metric(scores[0].metric)
        own = [score for score in scores if score.metric == metric.name]
        seeds = list(dict.fromkeys(score.slice["seed"] for score in own))
        shown = {(each.model, each.slice["seed"]): figure(each.value, metric) for each in own}
        models = {score.model: score for score in own}
        rows = [[model, *(shown.get((model, seed), "") for seed in seeds)] for model in models]
        unit = "in percent, " * (metric.unit == "rate")
        title = f"Each seed's {as_words(metric.name)} ({unit}{_sizes(own)})"
        columns = ["model", *(f"seed {seed}" for seed in seeds)]
        sheet = Sheet(title, columns, rows, range(1, len(columns)), _records(scores))
        return _with_protocols(sheet, list(models.values()))

    def slices(self, scores: Sequence[Score]) -> Sheet:
        rows = [
            [label(s), axis_label(m), figure(s.value, m), self._span(s), f"{s.n:,}"]
            for s in scores
            for m in [self.metric(s.metric)]
        ]
        columns = ["model and part", "metric", "value", "95% CI", "n"]
        sheet = Sheet(
            "Every score, by part", columns, rows, (2, 3, 4), _records(scores), _INTERVALS
        )
        return _with_protocols(sheet, scores)

    def comparisons(self, comparisons: Sequence[Comparison], scores: Sequence[Score]) -> Sheet:
        """Lay out one family of tests, which share their baseline and their metric."""
        baseline, metric = comparisons[0].baseline, self.metric(comparisons[0].metric)
        own = {_key(score): score for score in scores if score.metric == metric.name}
        corrected = significance.holm([each.p for each in comparisons])
        over_seeds = (
            len(self.results.spec.get("seeds", ())) > 1 and "seed" not in comparisons[0].slice
        )
        several = len(comparisons) > 1
        rows, behind = [], list[Score | Comparison]()
        if first := own.get(baseline):
            baseline = label(first)
            rows.append([baseline, figure(first.value, metric), *[""] * (3 + several)])
            behind.append(first)
        stars = {(row, 2): mark for row, mark in enumerate(self._stars(comparisons), len(rows))}
        for each, holm_p in zip(comparisons, corrected, strict=True):
            score = own.get(_key(each))
            value = figure(score.value, metric) if score else ""
            p_values = [significance.shown_p(p, each) for p in [each.p, *[holm_p] * several]]
            difference = [figure(each.difference, metric, "+"), self._span(each, "+")]
            rows.append([self._name(each), value, *difference, *p_values])
            behind.append(score or each)
        columns = ["model", as_words(metric.name), "difference", "95% CI", "p"]
        columns += ["p (Holm)"] * several
        notes = [
            f"{'In percent, ' * (metric.unit == 'rate')}{_sizes(comparisons)}.",
            "p is from a two-sided paired test over source documents.",
            "Over the seeds, the difference is the mean, and p the largest." * over_seeds,
            f"Holm's p corrects it for making {len(comparisons)} comparisons." * several,
            "≤ marks the least p that the test can give." * any("≤" in row[4] for row in rows),
        ]
        data = _records(comparisons)
        data = Unrounded(
            [*data.columns, "holm_p"],
            [[*row, p] for row, p in zip(data.rows, corrected, strict=True)],
        )
        sheet = Sheet(f"Against {baseline}", columns, rows, range(1, len(columns)), data)
        note, stars_note = " ".join(filter(None, notes)), self._stars_note(baseline)
        return _with_protocols(
            replace(sheet, note=note, stars=stars, stars_note=stars_note), behind
        )

    def published(self, quoted: Sequence[Quoted], scores: Sequence[Score]) -> Sheet:
        own = {(_key(score), score.metric): score.value for score in scores}
        rows = [
            [
                label(each),
                axis_label(metric),
                figure(own.get((_key(each), each.metric)), metric),
                f"{100 * each.value:.2f}" if metric.unit == "rate" else f"{each.value:g}",
                each.source,
                each.corpus + " (differs)" * each.corpus_differs,
                (each.protocol or "none") + " (differs)" * each.protocol_differs,
            ]
            for each in quoted
            for metric in [self.metric(each.metric)]
        ]
        columns = ["model", "metric", "here", "published", "source", "its data", "its protocol"]
        notes = list(dict.fromkeys(reason for each in quoted for reason in each.differences))
        if any(each.corpus_differs or each.protocol_differs for each in quoted):
            notes.insert(0, "Where a row says (differs), its figures measure different things.")
        return Sheet("Published figures", columns, rows, (2, 3), _records(quoted), " ".join(notes))

    def _name(self, row: Row) -> str:
        scorer = self.results.spec["models"].get(row.model, {}).get("scorer", {}).get("name")
        is_control = any(probe.model == scorer for probe in self.results.leak_probe)
        return label(row) + " (control)" * is_control

    def _span(self, row: Score | Comparison, sign: str = "") -> str:
        if row.low is None:
            return ""
        metric = self.metric(row.metric)
        return f"[{figure(row.low, metric, sign)}, {figure(row.high, metric, sign)}]"

    def _stars(self, comparisons: Sequence[Comparison]) -> list[str]:
        p_values = [each.p for each in comparisons]
        return list(map(significance.stars, significance.holm(p_values) if self.holm else p_values))

    def _stars_note(self, baseline: str) -> str:
        how = "after Holm's correction" if self.holm else "uncorrected"
        return f"Against {baseline}: {significance.STARS}, {how}."


def _key(row: Row) -> str:
    """Return the name by which a comparison refers to its baseline."""
    return " ".join([row.model, *(f"{key}={value}" for key, value in row.slice.items())])


def _sizes(rows: Iterable[Score | Comparison]) -> str:
    least, *others = sorted({row.n for row in rows})
    return f"n = {least:,}" + (f" to {others[-1]:,}" if others else "")


def _with_protocols(sheet: Sheet, behind: Sequence[Score | Comparison]) -> Sheet:
    if not any(each.protocol for each in behind):
        return sheet
    rows = [[*row, each.protocol or "none"] for row, each in zip(sheet.rows, behind, strict=True)]
    return replace(sheet, columns=[*sheet.columns, "protocol"], rows=rows)


def _records(rows: Sequence[Row]) -> Unrounded:
    parts = list(dict.fromkeys(key for row in rows for key in row.slice))
    fields = [name for name in type(rows[0]).model_fields if name != "slice"]
    cells = [[*(getattr(row, name) for name in fields), *map(row.slice.get, parts)] for row in rows]
    return Unrounded(
        [*fields, *(f"slice.{key}" for key in parts)],
        [[" ".join(cell) if isinstance(cell, list) else cell for cell in row] for row in cells],
    )
