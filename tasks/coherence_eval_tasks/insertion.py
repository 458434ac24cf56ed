"""The `insertion` task."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coherence_eval import (
    Comparison,
    CorpusError,
    Document,
    Experiment,
    IntArray,
    Log,
    Model,
    Outcome,
    Ranking,
    Score,
    Training,
)
from coherence_eval.evaluation import Metric, Tally, verdicts
from coherence_eval_tasks.support.pairs import checked
from coherence_eval_tasks.support.shuffles import Entrant, Pairs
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
        pairs = Pairs.draw(documents, self.permutations, experiment.seed)
        splits = self.splits(documents, experiment.seed, experiment.log)
        judged = {}
        for key, model in experiment.models.items():
            entrant = Entrant(experiment, key, pairs)
            trainings = [(model, entrant.training(split)) for split in splits]
            rankings = experiment.map(_fit, trainings, f"training {key}")
            tests = [
                (model, ranking, documents[index])
                for split, ranking in zip(splits, rankings, strict=True)
                for index in split.test
            ]
            judged[key] = Tally(
                task=experiment.key,
                model=key,
                seed=experiment.seed,
                documents=[document for *_, document in tests],
                folds=[split.fold for split in splits for _ in split.test],
                counts=np.array(experiment.map(reinsert, tests, f"inserting for {key}")),
                by_document=True,
            )
            scores = judged[key].scores()
            yield from (scores["accuracy"], scores["ties"])
            yield from judged[key].outcomes()
        yield from self.comparisons(judged)


def _fit(model: Model, training: Training[Any]) -> Ranking[Any]:
    return model.fit(training)


def moves(size: int, sentence: int) -> IntArray:
    """Return the orders that have this sentence in each other position."""
    targets = np.delete(np.arange(size), sentence)[:, None]
    places = np.arange(size)
    among_rest = places - (places > targets)
    return np.where(places == targets, sentence, among_rest + (among_rest >= sentence))


def reinsert(model: Model, ranking: Ranking[Any], document: Document) -> list[int]:
    """Count the sentences whose own place wins, ties for the best, or loses."""
    size, worst = len(document), []
    step = max(1, _PLACES_AT_ONCE // size**2)
    for start in range(0, size, step):
        tried = [moves(size, sentence) for sentence in range(size)[start : start + step]]
        scores = ranking.score(model.encode(document, np.vstack([np.arange(size), *tried])))
        outcomes = verdicts(checked(scores, document.source))
        worst += outcomes.reshape(len(tried), size - 1).min(axis=1).tolist()
    return [worst.count(outcome) for outcome in (1, 0, -1)]
