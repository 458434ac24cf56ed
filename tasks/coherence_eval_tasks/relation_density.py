"""The `relation-density` task."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from coherence_eval import (
    Bootstrap,
    Document,
    Experiment,
    FloatArray,
    Log,
    Metric,
    Score,
    Table,
    verdicts,
    written_order,
)
from coherence_eval_tasks.support.density import density
from coherence_eval_tasks.support.shuffles import Entrant, Pairs
from coherence_eval_tasks.support.split_task import SplitTask

_TYPES = ("Temporal", "Contingency", "Comparison", "Expansion")


class RelationDensity(SplitTask):
    """Relations for each sentence: in the corpus, and in shuffles ranked rightly and wrongly.

    Shuffles count the four types of relation alone, as in Lin, Ng and Kan's analysis.
    """

    name = "relation-density"
    version = 1
    metrics = (
        Metric(
            name="density",
            description="The mean number of discourse relations of the four main types for each "
            "sentence of a shuffle.",
        ),
    )
    needs = frozenset({"relations"})

    def describe(self, documents: Sequence[Document], seed: int, log: Log) -> str:
        pairs = self.count_pairs(documents)
        splits = self.splits(documents, seed, log)
        return f"{sum(pairs[index] for split in splits for index in split.test):,} test pairs"

    def run(self, experiment: Experiment) -> Iterator[Score | Table]:
        pairs = self.draw_pairs(experiment.documents, experiment)
        splits = self.splits(pairs.documents, experiment.seed, experiment.log)
        yield _corpus_table(experiment)
        tested = [index for split in splits for index in split.test]
        sources = [pairs.documents[index].source for index in tested]
        densities = _of_shuffles(experiment, pairs, tested)
        rows: list[list[str | int | float | None]] = []
        for model in experiment.models:
            rounds = Entrant(experiment, model, pairs).judge(splits)
            outcomes = [verdicts(own) for each in rounds for own in each.scores]
            rows.append([model])
            for ranked, won in (("rightly", True), ("wrongly", False)):
                chosen = [d[(own > 0) == won] for d, own in zip(densities, outcomes, strict=True)]
                score = _mean(experiment, model, ranked, chosen, sources)
                rows[-1] += [score.value, score.n]
                yield score
        yield Table(
            task=experiment.key,
            protocol=experiment.protocol,
            title="Relations of the four types for each sentence of a shuffle",
            note="A tie counts as wrong.",
            columns=["model", "ranked rightly", "shuffles", "ranked wrongly", "shuffles"],
            rows=rows,
        )


def _typed(document: Document) -> float:
    relations = document.relations or ()
    return sum(each.senses[0].startswith(_TYPES) for each in relations) / len(document)


def _sizes(document: Document) -> tuple[int, float, float]:
    return len(document), density(document), _typed(document)


def _of_shuffles(experiment: Experiment, pairs: Pairs, tested: Sequence[int]) -> list[FloatArray]:
    others = [each for index in tested for each in pairs.others[index]]
    found = experiment.map_orders(
        _typed,
        [*(pairs.documents[index] for index in tested), *others],
        [*(pairs.orders[index][1:] for index in tested), *map(written_order, others)],
    )
    rest = (own for (own,) in found[len(tested) :])
    return [
        np.array([*own, *islice(rest, len(pairs.others[index]))])
        for index, own in zip(tested, found, strict=False)
    ]


def _corpus_table(experiment: Experiment) -> Table:
    documents = experiment.documents
    sizes = experiment.map_orders(_sizes, documents, list(map(written_order, documents)))
    means = np.mean(sizes, axis=(0, 1))
    return Table(
        task=experiment.key,
        protocol=experiment.protocol,
        title="Relations for each sentence of an original",
        note="Means over the documents. The four types leave out EntRel, NoRel and Hypophora.",
        columns=["documents", "sentences", "all relations", "the four types"],
        rows=[[len(experiment.documents), *means.tolist()]],
    )


def _mean(
    experiment: Experiment,
    model: str,
    ranked: str,
    densities: Sequence[FloatArray],
    sources: Sequence[str],
) -> Score:
    sums = [(own.sum(), len(own)) for own in densities]
    value, low, high = Bootstrap(sums, sources, experiment.seed).estimate(np.divide)
    return Score(
        task=experiment.key,
        model=model,
        slice={"ranked": ranked},
        metric="density",
        value=value,
        low=low,
        high=high,
        n=sum(map(len, densities)),
        protocol=experiment.protocol,
    )
