"""A plugin of coh-eval: the task `released-task`."""

from collections.abc import Iterator

import numpy as np
from coherence_eval import Experiment, Score, Task, Training, hookimpl
from pydantic import Field


class ReleasedTaskTask(Task):
    """How often a model prefers a text to the same text read backwards."""

    name = "released-task"

    held_out: int = Field(default=3, ge=2, description="One source document in so many is tested.")

    def run(self, experiment: Experiment) -> Iterator[Score]:
        documents = experiment.documents
        orders = [np.array([range(len(each)), range(len(each))[::-1]]) for each in documents]
        # Pieces of one source must stay on one side.
        tested = set(sorted({each.source for each in documents})[:: self.held_out])
        train = [index for index, each in enumerate(documents) if each.source not in tested]
        test = [index for index, each in enumerate(documents) if each.source in tested]
        for key, model in experiment.models.items():
            encoded = experiment.encode(key, documents, orders)
            training = Training(
                inputs=[encoded[index] for index in train],
                sources=[documents[index].source for index in train],
                pairs=np.arange(2 * len(train)).reshape(-1, 2),  # Each is (better, worse).
                seed=experiment.seed,
            )
            ranking = model.fit(training)
            wins = [np.diff(ranking.score(encoded[index]))[0] < 0 for index in test]
            value = float(np.mean(wins))
            yield Score(task=experiment.key, model=key, metric="accuracy", value=value, n=len(wins))


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedTaskTask]


@hookimpl
def coh_eval_interface() -> int:
    return 1
