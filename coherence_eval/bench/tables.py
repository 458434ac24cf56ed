"""A suite's standings as tables of text, for the terminal, the page and the manual alike."""

from collections.abc import Iterator
from typing import NamedTuple

from coherence_eval.bench.standings import Cell, Standings
from coherence_eval.data.metrics import Metric
from coherence_eval.evaluation import Estimate
from coherence_eval.report.sheets import Sheet, Unrounded
from coherence_eval.report.words import as_words, listed

NOT_RUN = "not run"


class Figure(NamedTuple):
    """What stands in a cell, with its interval, if it has one."""

    text: str
    span: str = ""


class Board(NamedTuple):
    """A table with a row for each model."""

    title: str
    columns: list[str]
    rows: dict[str, list[Figure]]


def as_sheet(board: Board) -> Sheet:
    """If there are intervals, a model has two rows, and they stand in the second."""
    rows, has_spans = [], any(each.span for row in board.rows.values() for each in row)
    for name, row in board.rows.items():
        rows.append([name, *(each.text for each in row)])
        rows += [["", *(each.span for each in row)]] * has_spans
    columns = ["model", *board.columns]
    return Sheet(board.title, columns, rows, range(1, len(columns)), Unrounded(columns, rows))


def shown(value: float | None, metric: Metric) -> str:
    if value is None:
        return "n/a"
    return f"{100 * value:z.1f}" if metric.unit == "rate" else f"{value:z.2f}"


def heading(suite: str, version: int, title: str) -> str:
    return f"{suite}, version {version}" + f": {title}" * bool(title)


def ranked(standings: Standings) -> list[str]:
    """Return the models that have a figure: the best average first, and the baselines last."""

    def rank(name: str) -> tuple[bool, bool, float]:
        mean = standings.average(name).value
        return standings.models[name].is_baseline, mean is None, -(mean or 0)

    return sorted((name for name, entry in standings.models.items() if entry.cells), key=rank)


def main_board(standings: Standings, *, by_processor: bool = False) -> Board:
    """Speed is by the clock, which counts the wait for a GPU or a server, or `by_processor`."""
    has_average = len(standings.averaged) > 1
    rows = {}
    for name in ranked(standings):
        entry = standings.models[name]
        row = [_figure(entry.cells.get(key), own.metrics[0]) for key, own in standings.sets.items()]
        if has_average:
            mean, metric = standings.average(name), standings.sets[standings.averaged[0]].metrics[0]
            row.append(Figure("") if mean.value is None else _figure(mean, metric))
        row.append(Figure(_percent(min(each.coverage for each in entry.cells.values()))))
        seconds = entry.speed and (entry.speed.cpu_seconds if by_processor else entry.speed.seconds)
        speed = (
            f"{float(f'{entry.speed.texts / seconds:.2g}'):,g}" if entry.speed and seconds else ""
        )
        rows[name] = [*row, Figure(speed)]
    columns = [*standings.sets, *["average"] * has_average, "coverage", "texts a second"]
    return Board(heading(standings.suite, standings.version, standings.title), columns, rows)


def set_boards(standings: Standings, key: str) -> Iterator[Board]:
    """Yield all of a set's figures, and then its main one for each of its parts."""
    main, *others = standings.sets[key].metrics
    others = [each for each in others if each.name != "coverage"]
    cells = {n: found for n in ranked(standings) if (found := standings.models[n].cells.get(key))}
    baseline = next((each.baseline for each in cells.values() if each.baseline), None)
    columns = [as_words(each.name) for each in (main, *others)] + ["n", "coverage"]
    rows = {
        name: [
            _figure(cell, main),
            *(Figure(shown(cell.others.get(each.name), each)) for each in others),
            Figure(f"{cell.n:,}"),
            Figure(_percent(cell.coverage)),
            *(_against(cell, main) if baseline else ()),
        ]
        for name, cell in cells.items()
    }
    yield Board(key, columns + [f"gain over {baseline}", "p"] * bool(baseline), rows)
    for part in dict.fromkeys(part for cell in cells.values() for part in cell.parts):
        own = {name: cell.parts.get(part, {}) for name, cell in cells.items()}
        labels = list(dict.fromkeys(label for each in own.values() for label in each))
        rows = {n: [Figure(shown(own[n].get(label), main)) for label in labels] for n in own}
        yield Board(f"{key}: {as_words(main.name)} by {part}", labels, rows)


def notes(standings: Standings) -> list[str]:
    """Return what a reader must know to read the main table rightly."""
    by_metric: dict[Metric, list[str]] = {}
    for key, each in standings.sets.items():
        by_metric.setdefault(each.metrics[0], []).append(key)
    found = [
        f"{listed(keys)}: {as_words(metric.name)}{', in percent' * (metric.unit == 'rate')}. "
        f"{metric.description}".rstrip()
        for metric, keys in by_metric.items()
    ]
    found.append("Under each figure is its 95% interval. Coverage is a model's lowest on any set.")
    if len(standings.averaged) > 1:
        found.append(f"The average covers {listed(standings.averaged)}, with equal weights.")
    models = {name: standings.models[name] for name in ranked(standings)}
    if trained := [name for name, entry in models.items() if entry.trained_here]:
        found.append(f"Trained for this table, by the suite's training spec: {listed(trained)}.")
    for name, entry in models.items():
        against = [
            key
            for key, cell in entry.cells.items()
            if standings.sets[key].metrics[0].unit == "correlation" and (cell.high or 0) < 0
        ]
        if against and entry.is_baseline:
            found.append(
                f"On {listed(against)}, {name} is below 0, so its opposite agrees that far. "
                "A model must beat it without the minus sign."
            )
        earlier = [key for key, cell in entry.cells.items() if cell.mark != entry.mark]
        if earlier and not entry.is_baseline:
            found.append(f"{name}, or its code, has changed since it ran on {listed(earlier)}.")
    for key in standings.sets:
        cells = {name: entry.cells[key] for name, entry in models.items() if key in entry.cells}
        found += [
            f"{name} scored {_percent(cell.coverage)} of {key}. The rest still counts, as ties."
            for name, cell in cells.items()
            if cell.coverage < 1
        ]
        if len({cell.documents for cell in cells.values()}) > 1:
            counts = listed([f"{cell.documents:,} for {name}" for name, cell in cells.items()])
            found.append(f"The models met different texts of {key}: {counts}.")
        if retained := [name for name, cell in cells.items() if cell.protocol == "retained"]:
            found.append(f"On {key}, gold layers give the order away to {listed(retained)}.")
    return found + [f"Not at hand: {key}; {way}." for key, way in standings.missing.items()]


def _figure(found: Cell | Estimate | None, metric: Metric) -> Figure:
    if found is None:
        return Figure(NOT_RUN)
    span = f"{shown(found.low, metric)} to {shown(found.high, metric)}"
    return Figure(shown(found.value, metric), "" if found.low is None else span)


def _against(cell: Cell, metric: Metric) -> list[Figure]:
    if cell.p is None:
        return [Figure(""), Figure("")]
    at_floor = cell.p <= (cell.smallest_p or 0)
    return [
        Figure(shown(cell.gain, metric)),
        Figure("\N{LESS-THAN OR EQUAL TO} " * at_floor + f"{cell.p:.2g}"),
    ]


def _percent(share: float) -> str:
    """It rounds down, so that 100% means all."""
    return f"{int(1000 * share) / 10:g}%"
