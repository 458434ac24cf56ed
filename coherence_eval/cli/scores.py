"""Printing a run's scores."""

from coherence_eval.cli.terminal import print_skipped, print_table, say
from coherence_eval.results import Results, Score

# Recall equals accuracy wherever both are reported. It stays in results.json.
_REPEATS = {"recall": "accuracy"}


def print_results(results: Results) -> None:
    data = results.data
    pieces = f" from {data.sources:,} sources" if data.sources != data.documents else ""
    say(f"{data.documents:,} documents{pieces}, {data.sentences:,} sentences")
    for task in results.spec["tasks"]:
        scores = [score for score in results.scores if score.task == task]
        if scores:
            _print_task(task, scores)
    if results.protocols:
        say()
    for protocol, note in results.protocols.items():
        say(f"{protocol}: {note}.", "yellow")
    print_skipped(results.skipped)


def _print_task(task: str, scores: list[Score]) -> None:
    shown = [score for score in scores if not score.slice] or scores
    metrics = list(dict.fromkeys(score.metric for score in shown))
    metrics = [metric for metric in metrics if _REPEATS.get(metric) not in metrics]
    by_row: dict[str, dict[str, Score]] = {}
    for score in shown:
        label = " ".join([score.model, *(f"{key}={value}" for key, value in score.slice.items())])
        by_row.setdefault(label, {})[score.metric] = score
    rows = []
    for label, own in by_row.items():
        first = own.get(metrics[0])
        figures = [_percent(own[metric].value) if metric in own else "" for metric in metrics]
        span = (
            f"{_percent(first.low)}-{_percent(first.high)}"
            if first and first.low is not None
            else ""
        )
        protocol = next(iter(own.values())).protocol or "no relations"
        rows.append([label, figures[0], span, *figures[1:], protocol])
    sizes = " or ".join(f"{size:,}" for size in sorted({score.n for score in shown})[:3])
    say(f"\n{task} (n = {sizes}; figures x 100)", "bold")
    headings = ["model", metrics[0], "95% CI", *metrics[1:], "protocol"]
    print_table(headings, rows, numeric=range(1, len(metrics) + 2))


def _percent(value: float | None) -> str:
    return "n/a" if value is None else f"{100 * value:.1f}"
