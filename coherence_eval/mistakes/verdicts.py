"""Finding pairs in results. That needs neither the corpus nor the model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from coherence_eval.base.errors import ResultsError, suggest
from coherence_eval.data.results import Outcome, Results
from coherence_eval.evaluation import verdicts

_FIRST_FORMAT_WITH_PAIRS = 3


@dataclass(frozen=True)
class Verdict:
    """What a model made of one pair: an outcome's document, and its rival at `place`, from 0.

    `sign` is 1 for a win, 0 for a tie and -1 for a loss. `other` is a second model's verdict.
    """

    outcome: Outcome
    place: int
    sign: int
    other: "Verdict | None" = None

    @property
    def scores(self) -> tuple[float | None, float | None]:
        """The better text's score, and the worse one's."""
        return self.outcome.scores[0], self.outcome.scores[self.place + 1]

    @property
    def margin(self) -> float:
        better, worse = self.scores
        return 0 if better is None or worse is None or not self.sign else better - worse

    @property
    def word(self) -> str:
        return "no score" if None in self.scores else ("tie", "win", "loss")[self.sign]

    @property
    def part(self) -> str:
        return ", ".join(f"{key} {value}" for key, value in self.outcome.slice.items())


def choose_task(results: Results, key: str | None) -> str:
    """Return the task with this key, or else the only one that kept pairs."""
    able = list(dict.fromkeys(each.task for each in results.outcomes if each.scores))
    if results.schema_version < _FIRST_FORMAT_WITH_PAIRS:
        raise ResultsError(
            f"results of format {results.schema_version} keep no pair's scores; run their spec "
            "again, which `coh-eval report` shows"
        )
    if key is not None and key not in results.spec["tasks"]:
        raise ResultsError(
            f"the results have no task {key!r}; {suggest(key, results.spec['tasks'])}"
        )
    if not able or (key and key not in able):
        named = f"the task {key} keeps no" if key else "no task of these results keeps"
        raise ResultsError(f"{named} pairs of texts; `outcomes` in the file has what was kept")
    if key is None and able[1:]:
        raise ResultsError(f"choose one of the tasks with --task: {', '.join(able)}")
    return key or able[0]


def choose_model(results: Results, task: str, key: str | None) -> str:
    """Return the model with this key, or else the task's only one."""
    known = list(dict.fromkeys(each.model for each in results.outcomes if each.task == task))
    own = [each for each in known if each in results.spec["models"]]
    if key is None and len(own) != 1:
        raise ResultsError(f"choose one of the models with --model: {', '.join(known)}")
    if key is not None and key not in known:
        raise ResultsError(f"tasks.{task} ran no model {key!r}; {suggest(key, known)}")
    return key or own[0]


def verdicts_of(results: Results, task: str, model: str, part: Mapping[str, str]) -> list[Verdict]:
    """Return the model's verdict on every pair of the task whose slice has these values."""
    outcomes = [e for e in results.outcomes if (e.task, e.model) == (task, model) and e.scores]
    for key, value in part.items():
        known = {str(each.slice[key]) for each in outcomes if key in each.slice}
        if not known:
            keys = {name for each in outcomes for name in each.slice}
            hint = suggest(key, keys) if keys else "it has no parts"
            raise ResultsError(f"tasks.{task} is not parted by {key!r}; {hint}")
        if value not in known:
            raise ResultsError(f"no pair has {value!r} as its {key}; {suggest(value, known)}")
        outcomes = [each for each in outcomes if str(each.slice.get(key)) == value]
    return [
        Verdict(outcome, place, sign)
        for outcome in outcomes
        for place, sign in enumerate(verdicts(np.array(outcome.scores, dtype=float)).tolist())
    ]


def wrong(found: Sequence[Verdict]) -> list[Verdict]:
    """Return the losses, the widest first, and then the ties."""
    return sorted((each for each in found if each.sign < 1), key=lambda each: each.margin)


def differing(found: Sequence[Verdict], others: Sequence[Verdict]) -> list[Verdict]:
    """Return the pairs that just one of two models won: first those that the other did."""
    theirs = dict(_named(others))
    both = (replace(each, other=theirs[name]) for name, each in _named(found) if name in theirs)
    return sorted(
        (each for each in both if each.other and (each.sign > 0) != (each.other.sign > 0)),
        key=lambda each: each.margin,
    )


def _named(found: Sequence[Verdict]) -> Iterator[tuple[object, Verdict]]:
    return (((each.part, each.outcome.document, each.place), each) for each in found)
