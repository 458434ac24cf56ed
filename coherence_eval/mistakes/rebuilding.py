"""From verdicts back to their texts, by opening the run's spec again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coherence_eval.base.errors import CorpusError
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.digests import content_hash
from coherence_eval.data.documents import Document
from coherence_eval.data.results import Results
from coherence_eval.interfaces.blame import blamed
from coherence_eval.mistakes.reasons import Pair, Reason, find_reasons
from coherence_eval.mistakes.verdicts import Verdict
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.spec import load_spec
from coherence_eval.work.workers import Workers

_IN_MEMORY = "memory"


@dataclass(frozen=True)
class Case:
    """A verdict with its texts. `number` is its place in the list, from 1.

    `order` is that of the better text's sentences in the worse one, if it is such an order.
    `reasons` is empty unless the model is linear.
    """

    number: int
    verdict: Verdict
    rival: str
    better: Document
    worse: Document
    order: tuple[int, ...] | None
    reasons: Sequence[Reason] = field(default=())


def reopen(
    results: Results, task: str, overrides: Mapping[str, Any], catalog: Catalog, workers: Workers
) -> TaskRuns:
    """Read and annotate the task's corpus as the run did, and refuse one that has changed."""
    if results.spec.get("corpus", {}).get("reader") == _IN_MEMORY:
        raise CorpusError(
            "these results are of texts that were in memory, so their pairs can be listed, and not "
            "shown; for that, run on a corpus in a file"
        )
    whole = load_spec(results.spec, catalog, overrides)
    spec = next(each for each in whole.by_corpus() if task in each.tasks)
    if (version := getattr(type(spec.tasks[task]), "version", 1)) != results.tasks[task].version:
        raise CorpusError(
            f"the task {spec.tasks[task].name!r} now has version {version}, and drew its pairs "
            f"under {results.tasks[task].version}; run the spec again"
        )
    corpus = PlannedCorpus.read(spec, whole=whole)
    stored = results.corpora.get(spec.sides[0], results.data)
    tested = [each for each in corpus.documents if not spec.train_corpus or each.split == "test"]
    # A corpus is hashed as its first task saw it, and a transfer sets its splits anew.
    is_comparable = (
        len({each.sides for each in whole.by_corpus() if each.sides[0] == spec.sides[0]}) == 1
    )
    if is_comparable and content_hash(tested) != stored.sha256:
        raise CorpusError(
            f"the corpus is not the one that gave these results; point {spec.corpus.key}.path at "
            "that one with --set, or run the spec again"
        )
    return TaskRuns.prepare(corpus, workers)


def rebuild(runs: TaskRuns, numbered: Sequence[tuple[int, Verdict]]) -> list[Case]:
    """Return the cases of one model's verdicts in one task, in their order."""
    spec, cases = runs.corpus.spec, []
    by_seed: dict[int, list[tuple[int, Verdict]]] = {}
    for number, verdict in numbered:
        seed = int(verdict.outcome.slice["seed"]) if spec.seeds else spec.seed
        by_seed.setdefault(seed, []).append((number, verdict))
    for seed, own in by_seed.items():
        cases += _cases(runs, seed, own)
    return sorted(cases, key=lambda each: each.number)


def _cases(runs: TaskRuns, seed: int, numbered: Sequence[tuple[int, Verdict]]) -> list[Case]:
    outcomes = list({id(each.outcome): each.outcome for _, each in numbered}.values())
    key, task = outcomes[0].task, runs.corpus.spec.tasks[outcomes[0].task]
    experiment = runs.experiment(key, runs.models(key), seed, Log(quiet=True))
    if missing := {each.document for each in outcomes} - {each.id for each in runs.documents}:
        raise CorpusError(f"the corpus no longer has {min(missing)}; run the spec again")
    with blamed(task):
        matchups = dict(zip(map(id, outcomes), task.matchups(experiment, outcomes), strict=True))
    pairs, labels = [], []
    for _, verdict in numbered:
        document, rivals = matchups[id(verdict.outcome)]
        if len(rivals) != len(verdict.outcome.scores) - 1:
            raise CorpusError(f"{document.id} no longer gives the same pairs; run the spec again")
        label, rival = rivals[verdict.place]
        pairs.append(Pair(verdict, document, rival))
        labels.append(label)
    reasons = find_reasons(task, experiment, pairs)
    return [
        Case(number, verdict, label, better, rival, None, own)
        if isinstance(rival, Document)
        else Case(number, verdict, label, better, better.select(rival), rival, own)
        for (number, _), (verdict, better, rival), label, own in zip(
            numbered, pairs, labels, reasons, strict=True
        )
    ]
