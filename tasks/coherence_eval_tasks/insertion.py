"""The `insertion` task."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    FloatArray,
    IntArray,
    Log,
    Matchup,
    Metric,
    Model,
    Outcome,
    Ranking,
    Score,
    Split,
    Tally,
    Training,
)
from coherence_eval_tasks.support.shuffles import Entrant, documents_of
from coherence_eval_tasks.support.split_task import ComparingTask

MOST_SENTENCES = 400
_PLACES_AT_ONCE = 1 << 15


class Insertion(ComparingTask):
    """How often a model puts a sentence that was taken out back in its own place.

    Models train on shuffles. Each sentence is then tried in every position, and a hit is its own
    position ranked strictly first. Accuracy is averaged within each document, then over them.
    """

    name = "insertion"
    version = 1
    metrics = (
        Metric(
            name="accuracy",
            description="The share of a text's sentences for which the model scores the "
            "sentence's own place above every other place, averaged over the texts.",
            unit="rate",
        ),
        Metric(
            name="ties",
            description="The share of sentences whose own place ties with another for the best "
            "score.",
            unit="rate",
        ),
        Tally.metrics["coverage"],
    )

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        self.count_pairs(documents)
        tested = [documents[i] for split in self.splits(documents, seed, log) for i in split.test]
        longest = max(tested, key=len)
        if len(longest) > MOST_SENTENCES:
            raise CorpusError(
                f"{longest.id} has {len(longest):,} sentences, and insertion takes up to "
                f"{MOST_SENTENCES}, as its work grows with their cube; set corpus.window"
            )
        return f"{sum(map(len, tested)):,} sentences of {len(tested):,} documents"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Comparison]:
        documents = experiment.documents
        pairs, splits = self.plan(experiment)
        judged = {}
        for key, model in experiment.models.items():
            # A model that learns nothing needs no shuffle, so none is scored for it.
            own = splits if model.learns else [Split([], [], [], each.fold) for each in splits]
            entrant = Entrant(experiment, key, pairs, own)
            trainings = [(model, entrant.training(split)) for split in own]
            rankings = experiment.map(_fit, trainings, f"training {key}")
            tests = [
                (model, ranking, documents[index])
                for split, ranking in zip(splits, rankings, strict=True)
                for index in split.test
            ]
            scores, places = zip(
                *experiment.map(best_rivals, tests, f"inserting for {key}"), strict=True
            )
            tested = [document for *_, document in tests]
            folds = [split.fold for split in splits for _ in split.test]
            judged[key] = replace(
                Tally.of(experiment, key, tested, scores, folds=folds), by_document=True
            )
            for outcome, own in zip(judged[key].outcomes(), places, strict=True):
                yield outcome.model_copy(update={"kept": own})
        yield from self.figures(judged)

    def matchups(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> Iterator[Matchup]:
        for document, outcome in zip(documents_of(experiment, outcomes), outcomes, strict=True):
            yield Matchup(
                document,
                [
                    (
                        f"sentence {sentence + 1} in place {place + 1}",
                        tuple(moves(len(document), sentence)[place - (place > sentence)].tolist()),
                    )
                    for sentence, place in enumerate(outcome.kept)
                ],
            )


def _fit(model: Model, training: Training[Any]) -> Ranking[Any]:
    return model.fit(training)


def moves(size: int, sentence: int) -> IntArray:
    """Return the orders that have this sentence in each other position."""
    targets = np.delete(np.arange(size), sentence)[:, None]
    places = np.arange(size)
    among_rest = places - (places > targets)
    return np.where(places == targets, sentence, among_rest + (among_rest >= sentence))


def best_rivals(
    model: Model, ranking: Ranking[Any], document: Document
) -> tuple[FloatArray, list[int]]:
    """Return the text's own score and each sentence's best in another place, and those places."""
    size, best, places = len(document), [], []
    step = max(1, _PLACES_AT_ONCE // size**2)
    for start in range(0, size, step):
        sentences = range(size)[start : start + step]
        orders = np.vstack([np.arange(size), *(moves(size, each) for each in sentences)])
        scores = ranking.score(model.encode(document, orders))
        if not start:
            best.append(scores[0])
        # A network's scores can move a little with the batch, so each is set against its own.
        rivals = scores[1:].reshape(-1, size - 1) + (best[0] - scores[0])
        best += rivals.max(axis=1).tolist()
        found = rivals.argmax(axis=1)
        places += (found + (found >= np.array(sentences))).tolist()
    return np.array(best), places
