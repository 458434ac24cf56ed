"""Comparing two finished runs, by the first figure of each task for each model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import erfc, hypot, isclose, sqrt
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from coherence_eval.base.arrays import FloatArray
from coherence_eval.base.errors import ResultsError, suggest
from coherence_eval.comparing.contrast import LEVEL, Contrast, Measure, Side
from coherence_eval.comparing.measures import counts
from coherence_eval.data.results import Outcome, Results, Score
from coherence_eval.evaluation import Estimate, paired_test
from coherence_eval.report.significance import holm

_COUNTS = ("wins", "ties", "losses")
_RATED = ("score", "rating")
_RESAMPLES = 2000
_FEWEST = 10
_Z = NormalDist().inv_cdf(1 - LEVEL / 2)

Figures = dict[str, Any]
Outcomes = Sequence[Outcome]


def results_at(path: str) -> Path | None:
    """Return the results that a path names: a run's folder, or a file that starts as they do."""
    file = Path(path, "results.json") if Path(path).is_dir() else Path(path)
    if file.suffix != ".json" or not file.is_file():
        return None
    try:
        with file.open("rb") as stream:
            start = stream.read(200)
    except OSError as error:
        raise ResultsError(f"cannot read {file}: {error.strerror}") from error
    return file if Path(path).is_dir() or b'"schema_version"' in start else None


def compare_runs(
    names: Sequence[str], a: Results, b: Results, model: str | None = None
) -> Contrast:
    """`model` is the key of the one model to compare."""
    for name, run in zip(names, (a, b), strict=True):
        if run.error:
            raise ResultsError(f"the run {name} did not finish: {run.error}")
    first, second = _headlines(a, model), _headlines(b, model)
    if not first.keys() & second.keys():
        first, second = _as_one_model(first, second)
    if not (shared := [key for key in first if key in second]):
        raise ResultsError(
            f"{names[0]} and {names[1]} share no figure; to be compared, a task and a model must "
            "have the same keys in both specs"
        )
    same_corpus = (a.data, a.corpora) == (b.data, b.corpora)
    warnings = [] if same_corpus else ["The runs read different corpora, or read them differently."]
    found, are_paired = [], False
    for key in shared:
        own, other = first[key], second[key]
        _check_alike(key, a, b, own, other)
        outcomes = _outcomes(a, own), _outcomes(b, other)
        figures = _paired(own, other, *outcomes)
        are_paired |= figures is not None
        if not figures:
            warnings.append(f"{key} cannot be paired, so its test is a rough one.")
        elif figures["n"] < _FEWEST:
            warnings.append(f"{key} has only {figures['n']} pairs, too few for a sound test.")
        unit = a.metric(own.task, own.metric).unit
        figures = figures or _from_intervals(own, other)
        found.append(Measure(name=key, unit=unit, a=own.value, b=other.value, **figures))
    corrected = zip(found, holm([each.p for each in found]), strict=True)
    found = [each.model_copy(update={"p": p}) for each, p in corrected]
    verdicts = {each.verdict for each in found}
    sides = [
        Side(name=name, texts=run.data.documents, unmatched=[k for k in own if k not in shared])
        for name, run, own in zip(names, (a, b), (first, second), strict=True)
    ]
    return Contrast(
        of="runs",
        verdict="worse"
        if "worse" in verdicts
        else "better"
        if "better" in verdicts
        else "undecided",
        paired_by="document" if are_paired else None,
        a=sides[0],
        b=sides[1],
        measures=found,
        warnings=warnings,
    )


def _label(score: Score, model: str) -> str:
    part = ", ".join(f"{name} {value}" for name, value in score.slice.items())
    return f"{score.task}: {score.metric} of {model}" + f" ({part})" * bool(part)


def _headlines(run: Results, model: str | None) -> dict[str, Score]:
    """Take a task's figure for the whole or, where it gives none, that of each of its parts."""
    if model and model not in (known := {score.model for score in run.scores}):
        raise ResultsError(f"a run has no model {model!r}; {suggest(model, known)}")
    groups: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for score in (each for each in run.scores if model in (None, each.model)):
        groups[score.task, score.model].append(score)
    chosen = {}
    for scores in groups.values():
        fewest = min(len(each.slice) for each in scores)
        widest = [each for each in scores if len(each.slice) == fewest]
        for score in widest:
            if score.metric == widest[0].metric and score.value is not None:
                chosen[_label(score, score.model)] = score
    return chosen


def _as_one_model(*runs: dict[str, Score]) -> tuple[dict[str, Score], ...]:
    """Two runs of one model each are compared, whatever their models are called."""
    models = [{score.model for score in run.values()} for run in runs]
    if any(len(each) != 1 for each in models):
        return runs
    name = " against ".join(each.pop() for each in reversed(models))
    return tuple({_label(score, name): score for score in run.values()} for run in runs)


def _check_alike(key: str, a: Results, b: Results, own: Score, other: Score) -> None:
    if own.protocol and other.protocol and own.protocol != other.protocol:
        raise ResultsError(
            f"{key} is {own.protocol} in one run and {other.protocol} in the other, which are "
            "different tests; give both the same `relations`"
        )
    tasks = [run.tasks[own.task] for run in (a, b) if own.task in run.tasks]
    if len({(each.name, each.version) for each in tasks}) > 1:
        named = " and ".join(f"{each.name}, version {each.version}," for each in tasks)
        raise ResultsError(f"the task {own.task} is {named} which are different tests")


def _outcomes(run: Results, score: Score) -> Outcomes:
    own = [each for each in run.outcomes if (each.task, each.model) == (score.task, score.model)]
    exact = [each for each in own if each.slice == score.slice]
    return exact or [each for each in own if each.slice.items() >= score.slice.items()]


def _paired(own: Score, other: Score, first: Outcomes, second: Outcomes) -> Figures | None:
    """Work the figure out again from each document's outcome, and test it on both runs at once.

    No task is known here, so a way of working it out counts only if it gives both runs' figures.
    """
    for names, ways in ((_COUNTS, _accuracies), (_RATED, _correlations)):
        a, b = _by_document(first, names), _by_document(second, names)
        if a and a.keys() == b.keys():
            sources = [source for source, _ in a]
            rows = np.array(list(a.values())), np.array([b[key] for key in a])
            for values, test in ways(*rows, sources):
                stored = (own.value or 0, other.value or 0)
                if all(isclose(*each, abs_tol=1e-9) for each in zip(values, stored, strict=True)):
                    return test()
    return None


def _by_document(outcomes: Outcomes, names: Sequence[str]) -> dict[tuple[str, str], FloatArray]:
    sums: dict[tuple[str, str], FloatArray] = defaultdict(lambda: np.zeros(len(names)))
    for each in outcomes:
        if each.values.keys() >= set(names):
            sums[each.source, each.document] += [each.values[name] for name in names]
    return dict(sums)


Way = tuple[Sequence[float], Callable[[], Figures]]


def _accuracies(a: FloatArray, b: FloatArray, sources: Sequence[str]) -> Iterator[Way]:
    """Accuracy is pooled over the pairs, or else averaged over the documents."""
    trials = [np.maximum(each.sum(axis=1), 1) for each in (a, b)]
    rates = [each[:, 0] / own for each, own in zip((a, b), trials, strict=True)]
    for weights in ([own / own.mean() for own in trials], [1, 1]):
        first, second = (own * weight for own, weight in zip(rates, weights, strict=True))
        yield _means(first, second, sources, rates[1] - rates[0])


def _correlations(a: FloatArray, b: FloatArray, sources: Sequence[str]) -> Iterator[Way]:
    """Spearman's correlation is taken over all texts, or else within each source and averaged."""
    groups: dict[str, list[int]] = defaultdict(list)
    for row, source in enumerate(sources):
        groups[source].append(row)
    members = list(map(np.array, groups.values()))
    yield [_spearman(a), _spearman(b)], lambda: _resampled_spearman(a, b, members)
    within = np.array([[_spearman(each[rows]) for each in (a, b)] for rows in members])
    if len(both := within[~np.isnan(within).any(axis=1)]):
        yield _means(both[:, 0], both[:, 1], None, both[:, 1] - both[:, 0])


def _means(a: FloatArray, b: FloatArray, sources: Sequence[str] | None, gains: FloatArray) -> Way:
    def test() -> Figures:
        value, low, high, p, *_ = paired_test(b, a, sources)
        return {"difference": value, "low": low, "high": high, "p": p, "n": len(a), **counts(gains)}

    return [a.mean(), b.mean()], test


def _spearman(rows: FloatArray) -> float:
    first, second = (_ranks(column) - (len(rows) + 1) / 2 for column in rows.T)
    spread = sqrt((first @ first) * (second @ second))
    return float(first @ second / spread) if spread else np.nan


def _ranks(values: FloatArray) -> FloatArray:
    """Equal values share the mean of their ranks."""
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: FloatArray = (np.cumsum(sizes) - (sizes - 1) / 2)[places]
    return ranks


def _resampled_spearman(a: FloatArray, b: FloatArray, members: Sequence[Any]) -> Figures:
    generator, differences = np.random.default_rng(0), np.empty(_RESAMPLES)
    for draw in range(_RESAMPLES):
        drawn = generator.integers(len(members), size=len(members))
        rows = np.concatenate([members[each] for each in drawn])
        differences[draw] = _spearman(b[rows]) - _spearman(a[rows])
    value, low, high = Estimate.from_resamples(
        _spearman(b) - _spearman(a), differences, len(members)
    )
    rarer_side = _RESAMPLES - max((differences > 0).sum(), (differences < 0).sum())
    p = 1.0 if low is None else min(1.0, 2 * (rarer_side + 1) / (_RESAMPLES + 1))
    return {"difference": value, "low": low, "high": high, "p": p, "n": len(a)}


def _from_intervals(a: Score, b: Score) -> Figures:
    """Take the two figures as independent, with the errors that their intervals imply."""
    value = (b.value or 0) - (a.value or 0)
    figures = {"difference": value, "p": 1.0, "n": min(a.n, b.n)}
    widths = [x.high - x.low for x in (a, b) if x.low is not None and x.high is not None]
    if len(widths) < 2 or not (error := hypot(*widths) / (2 * _Z)):
        return figures
    p = erfc(abs(value) / error / sqrt(2))
    return figures | {"low": value - _Z * error, "high": value + _Z * error, "p": p}
