"""Running a task once for each seed, and summing the runs up."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from coherence_eval.data.exhibits import Exhibit
from coherence_eval.data.results import Comparison, Row, Score


def over_seeds(runs: Mapping[int, Iterable[Row | Exhibit]]) -> Iterator[Row | Exhibit]:
    """Yield each seed's rows, the first seed's tables and plots, and then the means."""
    alike: dict[str, list[Any]] = {}
    first = next(iter(runs))
    for seed, rows in runs.items():
        for row in rows:
            if isinstance(row, Row):
                yield row.model_copy(update={"slice": row.slice | {"seed": seed}})
            elif seed == first:
                note = f"{row.note} This shows the seed {seed} alone.".lstrip()
                yield row.model_copy(update={"note": note}) if len(runs) > 1 else row
            if isinstance(row, Score | Comparison):
                key = (type(row), row.model, row.slice, row.metric, getattr(row, "baseline", ""))
                alike.setdefault(repr(key), []).append(row)
    for own in alike.values():
        yield _mean_score(own) if isinstance(own[0], Score) else _mean_comparison(own)


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [each for each in values if each is not None]
    return fmean(defined) if defined else None


def _shared(rows: Sequence[Score] | Sequence[Comparison]) -> dict[str, Any]:
    """The seeds share their documents, so more of them make the interval no narrower."""
    ends = {end: _mean(getattr(each, end) for each in rows) for end in ("low", "high")}
    return ends | {"n": round(fmean(each.n for each in rows))}


def _mean_score(scores: Sequence[Score]) -> Score:
    values = [each.value for each in scores if each.value is not None]
    spread = stdev(values) if len(values) > 1 else None
    return scores[0].model_copy(update=_shared(scores) | {"value": _mean(values), "spread": spread})


def _mean_comparison(comparisons: Sequence[Comparison]) -> Comparison:
    """The largest p is valid however the seeds' tests depend on each other."""
    weakest = max(comparisons, key=lambda each: each.p)
    difference = fmean(each.difference for each in comparisons)
    return weakest.model_copy(update=_shared(comparisons) | {"difference": difference})
