"""Plots of a task's headline figure against the options of a sweep."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coherence_eval.data.exhibits import Plot, Series, Table
from coherence_eval.data.metrics import UNDECLARED, Metric
from coherence_eval.data.results import Score
from coherence_eval.report.words import as_words, axis_label, capitalised
from coherence_eval.spec.sweeps import Variant, label_of

_FEWEST_POINTS = 3

Point = tuple[Mapping[str, Any], float]


def sweep_exhibits(
    variants: Mapping[str, Variant],
    scores: Sequence[Score],
    metrics: Mapping[str, Sequence[Metric]] = {},
) -> Iterator[Plot | Table]:
    sweeps: dict[tuple[str, str], list[Score]] = {}
    for score in scores:
        variant = variants.get(score.model)
        if variant and variant.choices and not score.slice and score.value is not None:
            own = sweeps.setdefault((score.task, variant.entry), [])
            if not own or own[0].metric == score.metric:
                own.append(score)
    for (task, entry), own in sweeps.items():
        declared = [each for each in metrics.get(task, ()) if each.name == own[0].metric]
        metric = [*declared, UNDECLARED.get(own[0].metric) or Metric(name=own[0].metric)][0]
        factor, what = 100 if metric.unit == "rate" else 1, capitalised(as_words(metric.name))
        points = [(variants[each.model].choices, factor * (each.value or 0)) for each in own]
        protocol = next((each.protocol for each in own if each.protocol), None)
        about: dict[str, Any] = {"task": task, "model": entry, "protocol": protocol}
        options = [name for name in points[0][0] if all(name in each for each, _ in points)]
        numeric = [name for name in options if _varies_as_a_number(name, points)]
        for name in numeric:
            if series := _lines(name, points):
                labels = {"x_label": as_words(name), "y_label": axis_label(metric)}
                yield Plot(**about | labels, title=f"{what} by {as_words(name)}", series=series)
        if len(numeric) > 1:
            yield Table(
                **about,
                title=f"{what} for each setting",
                note="Each line is one model. Its colour is its third of the ranking.",
                columns=[*map(as_words, options), axis_label(metric)],
                rows=[
                    [*(each[k] if k in numeric else label_of(each[k]) for k in options), value]
                    for each, value in points
                ],
                plot="parallel",
            )


def _varies_as_a_number(name: str, points: Sequence[Point]) -> bool:
    values = [choices[name] for choices, _ in points]
    return all(type(value) in (int, float) for value in values) and len(set(values)) > 1


def _lines(name: str, points: Sequence[Point]) -> list[Series]:
    """Return a line for each group of models that differ in this option alone."""
    groups: dict[str, list[tuple[float, float]]] = {}
    for choices, value in points:
        rest = ", ".join(
            f"{as_words(key)} {label_of(each)}" for key, each in choices.items() if key != name
        )
        groups.setdefault(rest or "all", []).append((choices[name], value))
    return [
        Series(name=rest, x=[x for x, _ in sorted(own)], y=[y for _, y in sorted(own)])
        for rest, own in groups.items()
        if len(own) >= _FEWEST_POINTS
    ]
