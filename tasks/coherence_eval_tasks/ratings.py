"""The `ratings` task."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Estimate,
    Experiment,
    FloatArray,
    Log,
    Metric,
    Model,
    Outcome,
    Plot,
    Score,
    Series,
    Split,
    Table,
    Training,
    cross_validation,
    held_out,
    written_order,
)
from coherence_eval_tasks.support.agreement import Agreement, Level
from coherence_eval_tasks.support.columns import as_seen_by, has_column
from coherence_eval_tasks.support.correlation import FEWEST_FOR_PARTIAL, METRICS
from coherence_eval_tasks.support.rated import Rated, rated_texts
from coherence_eval_tasks.support.rating_pairs import preference_training, score_held_out
from coherence_eval_tasks.support.split_task import BaselineTask, check_parting

_MOST_POINTS = 2000
_FEWEST_TO_RESAMPLE = 10
_USUAL_SYSTEM = "system"


class Ratings(BaselineTask):
    """How well a model's scores agree with people's ratings: Spearman, and Kendall's tau-b.

    `partial_spearman` is what is left once the numbers of sentences and words are accounted for.
    Where texts have a system, it also ranks the systems, and correlates within each.
    """

    name = "ratings"
    version = 1
    metrics = (
        Metric(
            name="spearman",
            description="How alike the model and the raters rank the texts, from -1 to 1. It is 0"
            " where the two have nothing to do with each other.",
            unit="correlation",
        ),
        Metric(
            name="kendall",
            description="Kendall's tau-b: the share of pairs of texts that the model ranks as the"
            " raters do, less the share that it ranks the other way.",
            unit="correlation",
        ),
        Metric(
            name="partial_spearman",
            description="The Spearman correlation that is left once the numbers of sentences and "
            "words are accounted for.",
            unit="correlation",
        ),
        Metric(
            name="coverage",
            description="The share of the rated texts to which the model gave a score.",
            unit="rate",
        ),
    )
    suits_grids = False
    reorders = False
    takes_unscored = True
    transfers = True

    field: str = Field(
        default="coherence",
        min_length=1,
        description="The column of the ratings. A dot leads into an object; a list is averaged.",
    )
    group: str | None = Field(
        default=None, description="Correlate within each value of this column, and average."
    )
    system: str | None = Field(
        default=None,
        description="The column of what wrote each text. Default: 'system', if there is one.",
    )
    folds: int | None = Field(
        default=None, ge=2, description="Models that learn are fitted to the ratings, in folds."
    )
    unscored: Literal["skip", "neutral"] = Field(
        default="skip",
        description="'neutral' keeps every model on the same texts: one without a score gets the "
        "model's median, and a group in which the model ties counts as a correlation of 0.",
    )

    @model_validator(mode="after")
    def _check_parting(self) -> Self:
        check_parting(self.folds, (), self.train_corpus)
        return self

    def objection_to(self, model: Model) -> str | None:
        if model.learns and not (self.folds or self.train_corpus):
            return (
                "must learn first; set `folds` to fit it to the ratings, or save it with "
                '`coh-eval train` and use scorer = { name = "trained", model = "FILE" }'
            )
        return None

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        texts = self._rated(documents, log)
        texts = [texts[row] for row in _tested(self._splits(texts, seed, log))]
        groups = len({each.group for each in texts})
        if self.group and groups == len(texts):
            raise CorpusError(f"no two texts share their {self.group}, so it makes no groups")
        return f"{len(texts):,} rated texts" + f" in {groups:,} groups" * bool(self.group)

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Comparison | Plot | Table]:
        rated = self._rated(experiment.documents, experiment.log)
        splits = self._splits(rated, experiment.seed, experiment.log)
        texts = [rated[row] for row in _tested(splits)]
        folds = {rated[row].document.id: split.fold for split in splits for row in split.test}
        if (groups := len({each.group for each in texts})) < _FEWEST_TO_RESAMPLE:
            what = "groups" if self.group else "rated texts"
            experiment.log.warn(f"with only {groups} {what}, the intervals are too narrow to trust")
        sizes = Counter(each.group for each in texts).values()
        if self.group and (small := sum(size < FEWEST_FOR_PARTIAL for size in sizes)):
            experiment.log.warn(
                f"{small:,} of the {groups:,} groups have under {FEWEST_FOR_PARTIAL} texts, too "
                "few to account for length, so partial_spearman within groups leaves them out"
            )
        levels: dict[str, list[Level]] = {}
        for model in experiment.models:
            about: dict[str, Any] = {"task": experiment.key, "model": model}
            scores = self._scores(rated, splits, model, experiment)
            levels[model] = self._levels(texts, scores, model, experiment)
            yield from _figures(levels[model], groups, about)
            rows = np.flatnonzero(np.isfinite(scores)).tolist()
            if len(rows) < len(texts):
                yield Score(**about, metric="coverage", value=len(rows) / len(texts), n=len(texts))
            for row in rows:
                text = texts[row]
                yield Outcome(
                    **about,
                    slice={"system": text.system} if text.system else {},
                    document=text.document.id,
                    source=text.group,
                    fold=folds[text.document.id],
                    values={"score": float(scores[row]), "rating": text.rating},
                )
            yield self._scatter([texts[row].rating for row in rows], scores[rows].tolist(), about)
        if self.baseline:
            for model in (each for each in levels if each != self.baseline):
                yield from _against(levels, model, self.baseline, experiment.key)
        yield from self._summary(levels, experiment.key)

    def training(self, experiment: Experiment, model: str) -> Training[Any]:
        texts = self._rated(experiment.documents, experiment.log)
        encodings = _encode(texts, model, experiment)
        training = preference_training(texts, encodings, bool(self.group), experiment)
        return replace(training, sources=[each.document.source for each in texts])

    def _rated(self, documents: Sequence[Document], log: Log) -> list[Rated]:
        usual = _USUAL_SYSTEM if has_column(documents, _USUAL_SYSTEM) else None
        return rated_texts(documents, self.field, self.group, self.system or usual, log)

    def _splits(self, texts: Sequence[Rated], seed: int, log: Log) -> list[Split]:
        if self.train_corpus:
            return [held_out([each.document for each in texts], ["test"], seed, log)]
        if self.folds:
            by_group = [replace(each.document, source=each.group) for each in texts]
            return cross_validation(by_group, self.folds, seed)
        return [Split(train=[], dev=[], test=range(len(texts)))]

    def _scores(
        self, texts: Sequence[Rated], splits: Sequence[Split], key: str, experiment: Experiment
    ) -> FloatArray:
        """Return the scores of the tested texts, in their order."""
        model = experiment.models[key]
        if not model.learns:
            encodings = _encode([texts[row] for row in _tested(splits)], key, experiment)
            ranking = model.fit(Training(inputs=[], sources=[], pairs=np.empty((0, 2), np.int64)))
            return np.concatenate(list(map(ranking.score, encodings)))
        encodings = _encode(texts, key, experiment)
        rounds = []
        for split in splits:
            known, inputs = [texts[i] for i in split.train], [encodings[i] for i in split.train]
            training = preference_training(known, inputs, bool(self.group), experiment)
            rounds.append((model, training, [encodings[i] for i in split.test]))
        scores = np.concatenate(experiment.map(score_held_out, rounds, f"training {key}"))
        return scores[np.argsort([row for split in splits for row in split.test])]

    def _levels(
        self, texts: Sequence[Rated], scores: FloatArray, model: str, experiment: Experiment
    ) -> list[Level]:
        """The first is the headline."""
        for row in np.flatnonzero(~np.isfinite(scores)).tolist():
            experiment.log.skip("score", f"{model} gave none", texts[row].document.id)
        if not np.isfinite(scores).any():
            raise CorpusError(f"{model} gave none of the texts a score")
        if neutral := self.unscored == "neutral":
            scores = np.where(np.isfinite(scores), scores, np.median(scores[np.isfinite(scores)]))
        agreement = Agreement(texts, scores, experiment.seed)
        levels = [agreement.overall()]
        if self.group:
            within, undefined = agreement.within_groups(ties_count=neutral)
            levels = [within, levels[0]._replace(part={"level": "overall"})]
            for name in undefined:
                experiment.log.skip("group", f"its ratings or {model}'s scores are all equal", name)
            if tied := _varied_groups(texts).intersection(undefined):
                experiment.log.warn(
                    f"{model} ranks no texts in {len(tied):,} of the groups that people did rank; "
                    "its mean leaves those out, so compare it with other models' with care"
                )
        return [*levels, *agreement.by_system()]

    def _scatter(self, ratings: list[float], scores: list[float], about: dict[str, Any]) -> Plot:
        step = -(-len(scores) // _MOST_POINTS)
        return Plot(
            **about,
            title="Scores against ratings",
            note=f"One text in {step} is drawn." if step > 1 else "Each point is a text.",
            detail=True,
            style="scatter",
            x_label=self.field,
            y_label="score",
            series=[Series(name=about["model"], x=ratings[::step], y=scores[::step])],
        )

    def _summary(self, levels: Mapping[str, Sequence[Level]], task: str) -> Iterator[Table]:
        headline = f"within {self.group}" if self.group else "overall"
        rows = {
            model: {
                str(each.part.get("level", headline)): _defined(each.values[0, 0])
                for each in own
                if "system" not in each.part
            }
            for model, own in levels.items()
        }
        columns = list(dict.fromkeys(name for row in rows.values() for name in row))
        if len(columns) > 1:
            yield Table(
                task=task,
                title="Spearman at each level",
                note="'system' ranks the systems by their means. A model can do that by their "
                "style alone; 'within-system' shows whether it tells one system's texts apart.",
                columns=["model", *columns],
                rows=[[model, *map(row.get, columns)] for model, row in rows.items()],
                decimals=3,
            )


def _tested(splits: Sequence[Split]) -> list[int]:
    return sorted(row for split in splits for row in split.test)


def _varied_groups(texts: Sequence[Rated]) -> set[str]:
    ratings = Counter(group for group, _ in {(each.group, each.rating) for each in texts})
    return {group for group, count in ratings.items() if count > 1}


def _encode(texts: Sequence[Rated], model: str, experiment: Experiment) -> list[Any]:
    documents = [as_seen_by(experiment.models[model], each.document) for each in texts]
    return experiment.encode(model, documents, list(map(written_order, documents)))


def _defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _figures(levels: Sequence[Level], groups: int, about: dict[str, Any]) -> Iterator[Score]:
    for part, values, counts in levels:
        for metric, own, n in zip(METRICS, values.T, counts, strict=True):
            value, low, high = Estimate.from_resamples(own[0], own[1:], groups)
            yield Score(**about, slice=part, metric=metric, value=value, low=low, high=high, n=n)


def _against(
    levels: Mapping[str, Sequence[Level]], model: str, baseline: str, task: str
) -> Iterator[Comparison]:
    """Compare the headline Spearman on the same resamples. Equal models get a p of 1."""
    differences = levels[model][0].values[:, 0] - levels[baseline][0].values[:, 0]
    resampled = differences[1:][np.isfinite(differences[1:])]
    if np.isfinite(differences[0]):
        size = levels[model][0].n[0]
        _, low, high = Estimate.from_resamples(differences[0], resampled, size)
        rarer_side = min((resampled <= 0).sum(), (resampled >= 0).sum())
        yield Comparison(
            task=task,
            model=model,
            baseline=baseline,
            metric=METRICS[0],
            difference=float(differences[0]),
            low=low,
            high=high,
            p=1.0 if low is None else min(1.0, 2 * (int(rarer_side) + 1) / (len(resampled) + 1)),
            n=size,
            sources=size,
            smallest_p=2 / (len(resampled) + 1),
        )
