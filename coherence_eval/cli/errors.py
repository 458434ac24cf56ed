"""`coh-eval errors`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.output import prepare_folder, write_whole
from coherence_eval.base.printable import printable
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.cli.options import pass_catalog
from coherence_eval.cli.spec_options import overrides_option, work_options
from coherence_eval.cli.terminal import print_table, say
from coherence_eval.data.results import Results
from coherence_eval.mistakes import verdicts
from coherence_eval.mistakes.exports import EXPORTS, main_reasons, sides
from coherence_eval.mistakes.rebuilding import Case, rebuild, reopen
from coherence_eval.mistakes.verdicts import Verdict
from coherence_eval.work.workers import open_workers

_USUAL_LIMITS = {"table": 20, "html": 100}


def _parse_parts(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in each for each in given):
        raise click.BadParameter("expected KEY=VALUE, as in damage=intrusion")
    return dict(each.split("=", 1) for each in given)


@click.command()
@click.argument("results", type=click.Path(path_type=Path))
@click.option("--model", help="A model of the results.  [default: the only one]")
@click.option("--task", help="A task of the results.  [default: the only one with pairs]")
@click.option("--against", metavar="MODEL", help="Take the pairs that just one of the two won.")
@click.option(
    "--part",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse_parts,
    help="Keep one part of the task, as in damage=intrusion or seed=1. Repeatable.",
)
@click.option(
    "--show",
    metavar="NUMBER",
    type=click.IntRange(1),
    multiple=True,
    help="Show the texts of this pair of the list, and what decided it. Repeatable.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    help="Take this many pairs; 0 is all.  [default: 20 in a table, 100 on a page, else all]",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", *EXPORTS]),
    help="All but a table hold the texts.  [default: as --out ends, or else a table]",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@overrides_option("Change a key of the results' spec, as in corpus.path=FOLDER. Repeatable.")
@work_options
@pass_catalog
def errors(
    catalog: Catalog,
    results: Path,
    model: str | None,
    task: str | None,
    against: str | None,
    part: dict[str, str],
    show: tuple[int, ...],
    limit: int | None,
    form: str | None,
    out: Path | None,
    overrides: dict[str, Any],
    **work: Any,
) -> None:
    """List the pairs of texts that a model got wrong, the widest loss first.

    RESULTS is a results.json, or its folder. The list needs nothing else. To show or export the
    texts, the corpus is read again.
    """
    form = form or (out.suffix.lower().lstrip(".") if out else "table")
    if out and form not in EXPORTS:
        raise CohEvalError(
            f"--out writes {', '.join(EXPORTS)}; end its name in one, or give --format"
        )
    path = results / "results.json" if results.is_dir() else results
    if out and out.resolve() == path.resolve():
        raise CohEvalError(f"--out would overwrite {path}; choose another file")
    stored = Results.load(path)
    task = verdicts.choose_task(stored, task)
    model = verdicts.choose_model(stored, task, model)
    every = verdicts.verdicts_of(stored, task, model, part)
    if against is None:
        found, summary = verdicts.wrong(every), _summary(every)
    else:
        others = verdicts.verdicts_of(
            stored, task, verdicts.choose_model(stored, task, against), part
        )
        found = verdicts.differing(every, others)
        summary = _summary_of_two(found, len(every), model, against)
    summary = f"{model} in {task}: {summary}"

    numbered = list(enumerate(found, 1))
    if show and max(show) > len(found):
        raise CohEvalError(f"there is no pair {max(show):,}; the list has {len(found):,}")
    if show:
        numbered = [numbered[number - 1] for number in sorted(set(show))]
    else:
        numbered = numbered[: (_USUAL_LIMITS.get(form) if limit is None else limit) or None]
        if len(numbered) < len(found):
            summary += f" These are the first {len(numbered):,}; --limit 0 gives all."
    if form == "table" and not show:
        say(summary)
        _print_list(numbered)
        return

    if out:
        prepare_folder(out.parent)
    with open_workers(**work) as workers:
        cases = (
            rebuild(reopen(stored, task, overrides, catalog, workers), numbered) if numbered else []
        )
    if form == "table":
        for case in cases:
            _print_case(case)
        return
    content = EXPORTS[form](cases, summary)
    if out:
        write_whole(out, content)
    else:
        click.echo(content, nl=False)
    click.echo(printable(summary + f"\nWrote {out}" * bool(out)), err=True)


def _summary(every: Sequence[Verdict]) -> str:
    signs = Counter(each.sign for each in every)
    return (
        f"{signs[-1] + signs[0]:,} of {len(every):,} pairs are wrong, "
        f"{signs[-1]:,} as losses and {signs[0]:,} as ties."
    )


def _summary_of_two(found: Sequence[Verdict], count: int, model: str, other: str) -> str:
    won = sum(each.sign > 0 for each in found)
    lost = len(found) - won
    return f"of {count:,} pairs, only {other} wins {lost:,}, and only {model} wins {won:,}."


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:z.4g}"


def _print_list(numbered: Sequence[tuple[int, Verdict]]) -> None:
    rows = [
        {
            "pair": str(number),
            "document": each.outcome.document,
            "part": each.part,
            "rival": str(each.place + 1) if len(each.outcome.scores) > 2 else "",
            "better": _number(each.scores[0]),
            "worse": _number(each.scores[1]),
            "verdict": each.word,
            "the other's": each.other.word if each.other else "",
        }
        for number, each in numbered
    ]
    if rows:
        columns = [name for name in rows[0] if any(row[name] for row in rows)]
        numeric = [
            i for i, name in enumerate(columns) if name in ("pair", "rival", "better", "worse")
        ]
        print_table(columns, [[row[name] for name in columns] for row in rows], numeric=numeric)
        say("\n--show PAIR gives a pair's texts, and --out FILE.html draws them.")


def _print_case(case: Case) -> None:
    verdict = case.verdict
    about = ", ".join(
        dict.fromkeys(filter(None, (verdict.outcome.document, verdict.part, case.rival)))
    )
    say(f"Pair {case.number} ({about}): {verdict.word} for {verdict.outcome.model}", "bold")
    if other := verdict.other:
        scores = " against ".join(map(_number, other.scores))
        say(f"For {other.outcome.model}: {other.word}, {scores}")
    for name, score, lines in zip(("better", "worse"), verdict.scores, sides(case), strict=True):
        say(f"\nThe {name} text, scored {_number(score)}", "bold")
        print_table(
            ["", ""], [["*" * each.differs + each.label, each.text] for each in lines], numeric=[0]
        )
    if case.order:
        order = ",".join(str(each + 1) for each in case.order)
        say("\n* no longer follows the sentence that it did.")
        say(f"`coh-eval grid` draws this shuffle's grid with --order {order}")
    elif any(each.differs for lines in sides(case) for each in lines):
        say("\n* is not in the other text, or not in that place.")
    reasons, rest = main_reasons(case)
    if reasons:
        say("\nWhat decided it. An effect below 0 speaks for the worse text.", "bold")
        rows = [[each.feature, *map(_number, (*each[1:], each.effect))] for each in reasons]
        rows += [["all the others", "", "", "", _number(rest)]] * bool(rest)
        print_table(["feature", "better", "worse", "weight", "effect"], rows, numeric=range(1, 5))
    say()
