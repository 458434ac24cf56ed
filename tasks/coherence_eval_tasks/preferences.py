"""The `preferences` task."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    Heatmap,
    Log,
    Matchup,
    Metric,
    Outcome,
    Score,
    Split,
    Tally,
    Training,
    cross_validation,
    has_own_splits,
    held_out,
    seeded_order,
    written_order,
)
from coherence_eval_tasks.support.columns import as_seen_by, has_column, label, no_such_column
from coherence_eval_tasks.support.shuffles import Entrant, Pairs
from coherence_eval_tasks.support.split_task import BaselineTask, check_parting, in_fold

_MOST_PARTS = 200
_UNLABELLED = "(none)"


def _as_list(value: object) -> object:
    if isinstance(value, str):
        return (value,)
    return tuple(value) if isinstance(value, list) else value


class Preferences(BaselineTask):
    """How often a model prefers the `better` text of a table's row to its `worse` one.

    Equal scores count as wrong. `length` always runs too, since it can give the answer away.
    """

    name = "preferences"
    version = 1
    metrics = (
        Metric(
            name="accuracy",
            description="The share of pairs in which the model gives the better text the higher "
            "score. Equal scores count as wrong, and guessing gets 50%.",
            unit="rate",
        ),
        Tally.metrics["ties"],
        Tally.metrics["coverage"],
    )
    suits_grids = False
    reorders = False
    takes_unscored = True
    transfers = True
    beside = ("length",)

    by: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = Field(
        default=(), description="Also give the accuracy for each value of these columns."
    )
    folds: int | None = Field(
        default=None, ge=2, description="Models that learn are fitted to the pairs, in folds."
    )
    test_on: tuple[str, ...] = Field(
        default=(),
        description="The splits to score. Default: every pair or, where a model must learn and "
        "there are no folds, the test split.",
    )

    @model_validator(mode="after")
    def _check_parting(self) -> Self:
        check_parting(self.folds, self.test_on, self.train_corpus)
        return self

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        pairs = self._pairs(documents, seed, log)
        splits = self._splits(pairs, must_learn=False, log=log)
        tested = [pairs.documents[index] for split in splits for index in split.test]
        for column in self.by:
            if not has_column(tested, column):
                raise no_such_column(tested, "by", column)
            if (count := len({label(each, column) for each in tested})) > _MOST_PARTS:
                raise CorpusError(
                    f"the column {column!r} has {count:,} values; `by` takes up to {_MOST_PARTS}"
                )
        return f"{len(tested):,} pairs" + f" in {self.folds} folds" * bool(self.folds)

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Comparison | Heatmap]:
        pairs, splits = self._plan(experiment)
        tested = [pairs.documents[index] for split in splits for index in split.test]
        labels = {own: [label(each, own) or _UNLABELLED for each in tested] for own in self.by}
        tallies = {
            model: replace(
                _entrant(experiment, model, pairs, splits).evaluate(splits), documents=tested
            )
            for model in experiment.models
        }
        yield from self.figures(tallies)
        for tally in tallies.values():
            for row, outcome in enumerate(tally.outcomes()):
                part = {column: own[row] for column, own in labels.items()}
                yield outcome.model_copy(update={"slice": part})
        for column, own in labels.items():
            parts = {
                value: {
                    model: _part(
                        tally, [i for i, each in enumerate(own) if each == value], {column: value}
                    )
                    for model, tally in tallies.items()
                }
                for value in sorted(set(own))
            }
            yield from self.by_part(experiment.key, column, parts)

    def training(self, experiment: Experiment, model: str) -> Training[Any]:
        pairs = self._pairs(experiment.documents, experiment.seed, experiment.log)
        parted = not self.folds and has_own_splits(pairs.documents)
        sides: dict[str | None, list[int]] = {"train": [], "dev": []}
        for index, each in enumerate(pairs.documents):
            if (side := each.split if parted else "train") in sides:
                sides[side].append(index)
            else:
                experiment.log.skip("pair", "held out of the training", _name(each))
        if not sides["train"]:
            raise CorpusError("the corpus has no pairs in a train split; set `folds` to use it all")
        split = Split(sides["train"], [] if "dev" in self.test_on else sides["dev"], [])
        return _entrant(experiment, model, pairs, [split]).training(split)

    def matchups(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> Iterator[Matchup]:
        pairs = self._pairs(experiment.documents, experiment.seed, Log(quiet=True))
        sides = {
            each.id: (each, own[0]) for each, own in zip(pairs.documents, pairs.others, strict=True)
        }
        for better, worse in (sides[each.document] for each in outcomes):
            yield Matchup(better, [("worse", worse)])

    def training_behind(self, experiment: Experiment, outcome: Outcome) -> Training[Any]:
        pairs, splits = self._plan(experiment)
        return _entrant(experiment, outcome.model, pairs, splits).training(in_fold(splits, outcome))

    def _plan(self, experiment: Experiment) -> tuple[Pairs, list[Split]]:
        pairs = self._pairs(experiment.documents, experiment.seed, experiment.log)
        learns = any(model.learns for model in experiment.models.values())
        return pairs, self._splits(pairs, learns, experiment.log)

    def _splits(self, pairs: Pairs, must_learn: bool, log: Log) -> list[Split]:
        documents = pairs.documents
        if self.folds:
            return cross_validation(documents, self.folds, pairs.seed)
        if not (self.test_on or self.train_corpus or must_learn):
            return [Split(train=[], dev=[], test=range(len(documents)))]
        if not (self.test_on or self.train_corpus):
            log.warn(
                "a model must learn from some of the pairs, so every model is judged on the test "
                "split alone; set `folds` to judge them on all"
            )
        return [held_out(documents, self.test_on or ("test",), pairs.seed, log)]

    def _pairs(self, documents: Sequence[Document], seed: int, log: Log) -> Pairs:
        rows: dict[tuple[str | None, str], dict[str, Document]] = {}
        for document in documents:
            if not {"pair", "side"} <= set(document.fields):
                raise CorpusError(
                    'the corpus has no pairs; use reader = "table" on a file with the columns '
                    "better and worse, and give it no `text_field`"
                )
            if document.id.startswith(f"{document.source}#"):
                raise CorpusError("a preference is between whole texts; remove corpus.window")
            row = rows.setdefault((document.split, _name(document)), {})
            row[document.fields["side"]] = document
        better, worse = [], []
        for (_, name), sides in rows.items():
            if not {"better", "worse"} <= set(sides):
                log.skip("pair", "one of its texts is missing, or was left out", name)
            elif _wording(sides["better"]) == _wording(sides["worse"]):
                log.skip("pair", "its two texts are the same", name)
            else:
                own = sides["better"]
                better.append(replace(own, split=own.split or label(own, "split")))
                worse.append([sides["worse"]])
        if not better:
            raise CorpusError("no row has two different texts of at least two sentences each")
        return Pairs(better, list(map(written_order, better)), worse, seed)


def _name(text: Document) -> str:
    return str(text.fields["pair"])


def _wording(document: Document) -> object:
    """Paragraph breaks count, and other white space does not."""
    if document.raw is None:
        return [sentence.words for sentence in document.sentences]
    return [words for line in document.raw.splitlines() if (words := line.split())]


def _entrant(experiment: Experiment, model: str, pairs: Pairs, splits: Sequence[Split]) -> Entrant:
    """No model sees which side a text is on, in its cells or in its id."""

    def hidden(text: Document, other: Document) -> Document:
        place = seeded_order([text.id, other.id], "sides").index(text.id) + 1
        return as_seen_by(experiment.models[model], replace(text, id=f"{_name(text)}/{place}"))

    sides = [(each, own[0]) for each, own in zip(pairs.documents, pairs.others, strict=True)]
    shown = replace(
        pairs,
        documents=[hidden(better, worse) for better, worse in sides],
        others=[[hidden(worse, better)] for better, worse in sides],
    )
    return Entrant(experiment, model, shown, splits)


def _part(whole: Tally, rows: Sequence[int], part: dict[str, str | int | float]) -> Tally:
    return replace(
        whole,
        documents=[whole.documents[row] for row in rows],
        counts=whole.counts[rows],
        folds=(),
        pair_scores=[whole.pair_scores[row] for row in rows],
        slice=part,
    )
