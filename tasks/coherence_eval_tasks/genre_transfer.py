"""The `genre-transfer` task."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from pydantic import Field

from coherence_eval import (
    CorpusError,
    Document,
    Experiment,
    Heatmap,
    Log,
    Metric,
    Outcome,
    Score,
    Split,
    Table,
    Training,
    cross_validation,
)
from coherence_eval_tasks.support.pairs import Round
from coherence_eval_tasks.support.shuffles import SHUFFLE_ACCURACY, Entrant, Pairs, PairTask
from coherence_eval_tasks.support.split_task import in_fold
from coherence_eval_tasks.support.transitions import (
    bigram_heatmaps,
    mean_probabilities,
    original_features,
    roles_in,
)

Members = Mapping[str, Sequence[int]]
Row = Score | Outcome | Heatmap | Table


class GenreTransfer(PairTask):
    """Shuffle accuracy when training on one genre and testing on another.

    Within a genre it is cross-validated. Also reports how far the genres' transitions diverge.
    """

    name = "genre-transfer"
    version = 1
    metrics = (
        SHUFFLE_ACCURACY,
        Metric(
            name="kl_divergence",
            description="How far one genre's transition probabilities lie from another's, in "
            "nats. It is 0 where they are the same.",
        ),
        Metric(
            name="unseen_transitions",
            description="The number of kinds of transition that other genres have and this one "
            "lacks.",
        ),
    )
    defining_options = ("equal_sizes",)

    genres: tuple[str, ...] = Field(default=(), description="The genres to use. Default: all.")
    folds: int = Field(default=5, ge=2, description="The folds within a genre.")
    equal_sizes: bool = Field(
        default=False, description="Cut every training set down to the smallest one's pairs."
    )
    smoothing: float = Field(
        default=1e-6,
        gt=0,
        lt=1,
        description="Added to every transition's probability for the KL divergence.",
    )

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        self.count_pairs(documents)
        genres = self._choose(documents, log)
        return f"{len(genres)} genres, with {self.folds} folds within each: {', '.join(genres)}"

    def run(self, experiment: Experiment) -> Iterator[Row]:
        pairs, members = self._plan(experiment)
        splits = self.splits(pairs, members)
        yield Table(
            task=experiment.key,
            title="Genres",
            columns=["genre", "source documents", "pairs"],
            rows=[
                [genre, len({pairs.documents[i].source for i in own}), pairs.count(own)]
                for genre, own in members.items()
            ],
            detail=True,
        )
        for model in experiment.models:
            entrant = Entrant(experiment, model, pairs)
            yield from _accuracies(entrant, members, splits)
            yield from self._divergences(entrant, members)

    def training_behind(self, experiment: Experiment, outcome: Outcome) -> Training[Any]:
        pairs, members = self._plan(experiment)
        split = in_fold(self.splits(pairs, members)[str(outcome.slice["source"])], outcome)
        return Entrant(experiment, outcome.model, pairs).training(split)

    def _plan(self, experiment: Experiment) -> tuple[Pairs, Members]:
        genres = self._choose(experiment.documents, experiment.log)
        documents = [document for document in experiment.documents if document.genre in genres]
        members = {g: [i for i, each in enumerate(documents) if each.genre == g] for g in genres}
        return self.draw_pairs(documents, experiment), members

    def splits(self, pairs: Pairs, members: Members) -> dict[str, list[Split]]:
        """Return, for each genre, its folds and then one split that tests on all other genres."""
        splits = {}
        for genre, own in members.items():
            folds = cross_validation([pairs.documents[i] for i in own], self.folds, pairs.seed)
            others = [i for other, theirs in members.items() if other != genre for i in theirs]
            splits[genre] = [
                *(
                    replace(
                        fold, train=[own[i] for i in fold.train], test=[own[i] for i in fold.test]
                    )
                    for fold in folds
                ),
                Split(train=own, dev=[], test=others),
            ]
        if not self.equal_sizes:
            return splits
        size = min(pairs.count(split.train) for own in splits.values() for split in own)
        return {genre: [pairs.limit(split, size) for split in own] for genre, own in splits.items()}

    def _choose(self, documents: Sequence[Document], log: Log) -> list[str]:
        sources: dict[str, set[str]] = {}
        genre_of: dict[str, str] = {}
        for document in documents:
            if document.genre is None:
                log.skip("document", "no genre", document.id)
            elif genre_of.setdefault(document.source, document.genre) != document.genre:
                raise CorpusError(f"the source document {document.source!r} lies in two genres")
            else:
                sources.setdefault(document.genre, set()).add(document.source)
        if not sources:
            raise CorpusError("the corpus has no genres; give a table of them as corpus.genres")
        known = {genre.casefold(): genre for genre in sorted(sources)}
        if unknown := [genre for genre in self.genres if genre.casefold() not in known]:
            raise CorpusError(
                f"unknown genre {', '.join(map(repr, unknown))}; "
                f"the corpus has {', '.join(known.values())}"
            )
        asked = dict.fromkeys(known[genre.casefold()] for genre in self.genres or known)
        small = [genre for genre in asked if len(sources[genre]) < self.folds]
        for genre in small:
            log.skip("genre", f"fewer source documents than its {self.folds} folds", genre)
        if len(asked) - len(small) < 2:
            sizes = ", ".join(f"{genre} has {len(sources[genre])}" for genre in asked)
            raise CorpusError(
                f"it needs two genres of at least {self.folds} source documents, one for each "
                f"fold; {sizes}"
            )
        return [genre for genre in asked if genre not in small]

    def _divergences(self, entrant: Entrant, members: Members) -> Iterator[Row]:
        features = original_features(entrant)
        if features is None:
            return
        task, model = entrant.experiment.key, entrant.key
        means = {g: mean_probabilities([features[i] for i in own]) for g, own in members.items()}
        names = sorted(set().union(*means.values()))
        divergences = kl_divergences(means, names, self.smoothing)
        for (source, target), value in divergences.items():
            yield Score(
                task=task,
                model=model,
                slice={"source": source, "target": target},
                metric="kl_divergence",
                value=value,
                n=len(names),
            )
        title = "KL divergence of the target's transitions from the source's"
        note = "D(source ‖ target) in nats, over the mean probabilities of all transitions."
        yield _matrix(entrant, title, divergences, list(members)).model_copy(
            update={"note": note, "unit": "KL divergence (nats)"}
        )
        unseen = {genre: len(names) - len(own) for genre, own in means.items()}
        for genre, count in unseen.items():
            yield Score(
                task=task,
                model=model,
                slice={"genre": genre},
                metric="unseen_transitions",
                value=count,
                n=len(names),
            )
        yield Table(
            task=task,
            model=model,
            title=f"Transition types that a genre lacks, of the {len(names):,} that any has",
            columns=["genre", "unseen"],
            rows=[[genre, unseen[genre]] for genre in sorted(unseen, key=lambda g: -unseen[g])],
        )
        for genre, own in means.items():
            title = f"Mean transition probabilities in {genre}"
            yield from bigram_heatmaps(
                entrant, title, own, roles_in(names), scale="rate", unit="probability", detail=True
            )


def kl_divergences(
    distributions: Mapping[str, Mapping[str, float]], names: Sequence[str], smoothing: float
) -> dict[tuple[str, str], float]:
    """Return D(source || target) for every two of the distributions, normalised and smoothed."""
    smoothed = {}
    for genre, own in distributions.items():
        values = np.array([own.get(name, 0.0) for name in names])
        values = values / (values.sum() or 1) + smoothing
        smoothed[genre] = values / values.sum()
    return {
        (source, target): float((p * np.log(p / q)).sum())
        for (source, p), (target, q) in product(smoothed.items(), repeat=2)
    }


def _accuracies(
    entrant: Entrant, members: Members, splits: Mapping[str, list[Split]]
) -> Iterator[Row]:
    results = iter(entrant.judge([split for own in splits.values() for split in own]))
    accuracies = {}
    for source, (*folds, across) in splits.items():
        within = [next(results) for _ in folds]
        scores_of = dict(zip(across.test, next(results).scores, strict=True))
        for target, own in members.items():
            if target == source:
                judged = entrant.pool(folds, within, source=source, target=target)
            else:
                rounds = [Round([scores_of[index] for index in own])]
                judged = entrant.pool(
                    [replace(across, test=own)], rounds, source=source, target=target
                )
            score = judged.scores()["accuracy"]
            accuracies[source, target] = score.value
            yield score
            yield from judged.outcomes()
    matrix = _matrix(
        entrant, "Accuracy by training genre and test genre", accuracies, list(members)
    )
    yield matrix.model_copy(
        update={
            "scale": "rate",
            "note": "The diagonal is cross-validated.",
            "unit": "accuracy",
            "means": True,
            "row_label": "trained on",
            "column_label": "tested on",
        }
    )


def _matrix(
    entrant: Entrant, title: str, values: Mapping[tuple[str, str], float | None], genres: list[str]
) -> Heatmap:
    return Heatmap(
        task=entrant.experiment.key,
        model=entrant.key,
        title=title,
        row_label="source",
        column_label="target",
        rows=genres,
        columns=genres,
        values=[[values[source, target] for target in genres] for source in genres],
    )
