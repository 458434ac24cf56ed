"""The `analysis` task."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from coherence_eval import (
    Bootstrap,
    Document,
    Experiment,
    Heatmap,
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
    Transition,
    cross_validation,
)
from coherence_eval_tasks.support.histogram import histogram
from coherence_eval_tasks.support.shuffles import Entrant, Pairs, PairTask
from coherence_eval_tasks.support.transitions import (
    bigram_heatmaps,
    bigrams,
    mean_probabilities,
    original_features,
    roles_in,
    with_class,
)

_EXTREMES = 8


class Analysis(PairTask):
    """What a model learns from shuffles, and what its grids hold.

    Reports the ranker's bigram weights over the folds, the mean transition probabilities, the
    entities of each document, and the share of sentences in which an entity has a role.
    """

    name = "analysis"
    version = 1
    metrics = (
        Metric(
            name="entities_per_document",
            description="The mean number of entities, or columns, in a document's grid.",
        ),
        Metric(
            name="entity_information",
            description="The mean share of a document's sentences in which an entity has a role.",
        ),
    )

    folds: int = Field(default=5, ge=2, description="The folds whose weights are compared.")

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        self.count_pairs(documents)
        cross_validation(documents, self.folds, seed)
        return f"{len(documents):,} documents, with weights from {self.folds} folds"

    def run(self, experiment: Experiment) -> Iterator[Score | Outcome | Heatmap | Table | Plot]:
        pairs = Pairs.draw(experiment.documents, self.permutations, experiment.seed)
        splits = cross_validation(experiment.documents, self.folds, experiment.seed)
        distributions = []
        for model in experiment.models:
            information = _entity_information(experiment, model)
            if information is not None:
                yield from _entity_rows(experiment, model, information)
                distributions.append(histogram(model, [x for own in information for x in own], 1))
            yield from _transition_exhibits(Entrant(experiment, model, pairs), splits)
        if distributions:
            yield from _information_plots(experiment.key, distributions)


def _information(model: Model, document: Document) -> list[float] | None:
    """Return, for each entity, the share of the sentences in which it has a role."""
    grid = model.grid(document)
    if grid is None:
        return None
    filled = np.bincount(grid.columns, minlength=len(grid.entities))
    return [count / grid.height for count in filled.tolist()]


def _entity_information(experiment: Experiment, model: str) -> list[list[float]] | None:
    arguments = [(experiment.models[model], document) for document in experiment.documents]
    found = experiment.map(_information, arguments, f"grids of {model}")
    if None in found:
        experiment.log.skip("model", "it has no grid of its own to describe", model)
        return None
    return [own or [] for own in found]


def _entity_rows(
    experiment: Experiment, model: str, information: Sequence[Sequence[float]]
) -> Iterator[Score | Outcome]:
    for document, own in zip(experiment.documents, information, strict=True):
        yield Outcome(
            task=experiment.key,
            model=model,
            document=document.id,
            source=document.source,
            values={"entities": len(own), "information_sum": sum(own)},
        )
    sources = [document.source for document in experiment.documents]
    bootstrap = Bootstrap([(len(own), sum(own)) for own in information], sources, experiment.seed)
    for metric, estimate, n in (
        ("entities_per_document", bootstrap.mean(), len(information)),
        (
            "entity_information",
            bootstrap.estimate(lambda entities, total: total / entities),
            sum(map(len, information)),
        ),
    ):
        yield Score(task=experiment.key, model=model, metric=metric, n=n, **estimate._asdict())


def _information_plots(task: str, distributions: list[Series]) -> Iterator[Plot]:
    for title, log_y in (
        ("Entity information", False),
        ("Entity information: the upper tail", True),
    ):
        yield Plot(
            task=task,
            title=title,
            style="histogram",
            x_label="share of sentences in which the entity has a role",
            y_label="entities (%)",
            series=distributions,
            log_y=log_y,
        )


def _weights(model: Model, training: Training[Any]) -> Mapping[str, float] | None:
    return getattr(model.fit(training), "weights", None)


def _transition_exhibits(entrant: Entrant, splits: Sequence[Split]) -> Iterator[Heatmap | Table]:
    features = original_features(entrant)
    if features is None:
        return
    means = mean_probabilities(features)
    roles = roles_in(means)
    note = "In percent, averaged over the original documents."
    title = "Mean transition probabilities"
    yield from bigram_heatmaps(
        entrant, title, means, roles, scale="rate", unit="probability", note=note
    )

    rounds = [(entrant.model, entrant.training(split)) for split in splits]
    folds = entrant.experiment.map(_weights, rounds, f"training {entrant.key}")
    if None in folds:
        entrant.experiment.log.skip("model", "its ranker has no weights to show", entrant.key)
        return
    names = sorted({name for fold in folds for name in fold or ()})
    weights = np.array([[(fold or {}).get(name, 0.0) for name in names] for fold in folds])
    mean = dict(zip(names, weights.mean(axis=0).tolist(), strict=True))
    spread = dict(zip(names, weights.std(axis=0, ddof=1).tolist(), strict=True))
    note = f"The mean over {len(splits)} folds. A positive weight speaks for the original order."
    yield from bigram_heatmaps(
        entrant, "Bigram weights", mean, roles, scale="signed", unit="weight", note=note
    )
    yield from bigram_heatmaps(
        entrant,
        "Standard deviation of the weights over folds",
        spread,
        roles,
        unit="standard deviation",
        detail=True,
    )
    yield from _weight_tables(entrant, mean, spread)


def _weight_tables(
    entrant: Entrant, mean: Mapping[str, float], spread: Mapping[str, float]
) -> Iterator[Table]:
    spreads = bigrams(spread)
    for label, weights in bigrams(mean).items():
        deviations = spreads[label]
        ranked = sorted(weights, key=lambda pair: -weights[pair])
        shown = dict.fromkeys([*ranked[:_EXTREMES], *ranked[-_EXTREMES:]])
        yield Table(
            task=entrant.experiment.key,
            model=entrant.key,
            title=with_class("The highest and lowest bigram weights", label),
            columns=["transition", "weight", "s.d."],
            rows=[[Transition("", pair).name, weights[pair], deviations[pair]] for pair in shown],
        )
        rows: list[list[str | int | float | None]] = []
        for first, second in reversed(ranked):
            if first.endswith("Arg2") and second == first[:-1] + "1":
                backward, forward = (first, second), (second, first)
                figures = (
                    side.get(p) for p in (backward, forward) for side in (weights, deviations)
                )
                rows.append([first.removesuffix("Arg2").rstrip(".") or "any", *figures])
        if rows:
            yield Table(
                task=entrant.experiment.key,
                model=entrant.key,
                title=with_class("Weights where Arg2 comes before Arg1", label),
                columns=["relation", "Arg2 -> Arg1", "s.d.", "Arg1 -> Arg2", "s.d."],
                rows=rows,
            )
