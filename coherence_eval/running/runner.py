"""Running a spec."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.log import Log, absorb, logger
from coherence_eval.base.output import prepare_folder
from coherence_eval.base.records import PROTOCOL_NOTES
from coherence_eval.data.digests import content_hash
from coherence_eval.data.exhibits import Exhibit, Heatmap, Plot, Table
from coherence_eval.data.results import (
    Comparison,
    CorpusSummary,
    Outcome,
    Quoted,
    Results,
    Row,
    Score,
)
from coherence_eval.interfaces.task import summarise
from coherence_eval.report import write_report
from coherence_eval.running.glossary import with_glossary
from coherence_eval.running.leaks import measure_leaks, order_notes
from coherence_eval.running.planned_corpus import PlannedCorpus, Shelf
from coherence_eval.running.published import quote_published
from coherence_eval.running.sweep_exhibits import sweep_exhibits
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.running.transfer import TEST
from coherence_eval.spec import Spec
from coherence_eval.spec.spec import MAIN
from coherence_eval.work.workers import Workers, open_workers


def run_spec(
    spec: Spec, out: Path | None, *, jobs: int, cache: bool, scheduler: str | None
) -> Results:
    """If a task fails, `out` still gets the scores that were finished."""
    if out is not None:
        prepare_folder(out)
    with open_workers(jobs, scheduler, cache=cache) as workers:
        results, error = _run_spec(spec, workers)
    if out is not None:
        results.save(out / "results.json")
        write_report(results, out)
        if error:
            logger.warning("the scores that were finished are in %s", out / "results.json")
    if error:
        raise error
    return results


def read_corpora(spec: Spec) -> list[PlannedCorpus]:
    """Return one for each group of tasks that work on the same documents."""
    shelf: Shelf = {}
    return [PlannedCorpus.read(each, shelf, spec) for each in spec.by_corpus()]


def _run_spec(spec: Spec, workers: Workers) -> tuple[Results, CohEvalError | None]:
    corpora = read_corpora(spec)
    for corpus in corpora:
        # Annotation and the other corpora's tasks are slow, so one that cannot run says so first.
        if corpus.plan.annotators or len(corpora) > 1:
            corpus.describe_tasks(corpus.cut(corpus.documents, Log()), Log(quiet=True))
    begun, rows = list[TaskRuns](), list[Row | Exhibit]()
    try:
        for corpus in corpora:
            begun.append(runs := TaskRuns.prepare(corpus, workers))
            corpus.describe_tasks(runs.documents, corpus.log)
            for key in corpus.spec.tasks:
                for row in runs.run(key):
                    rows.append(row)
    except CohEvalError as error:
        if not any(isinstance(row, Score) for row in rows):
            raise
        return _results(spec, corpora, begun, rows).model_copy(update={"error": str(error)}), error
    return _results(spec, corpora, begun, rows), None


def _results(
    spec: Spec,
    corpora: Sequence[PlannedCorpus],
    begun: Sequence[TaskRuns],
    rows: Sequence[Row | Exhibit],
) -> Results:
    scores = [row for row in rows if isinstance(row, Score)]
    tasks = {key: summarise(task) for key, task in spec.tasks.items()}
    exhibits = [row for row in rows if isinstance(row, Table | Heatmap | Plot)]
    exhibits += sweep_exhibits(spec.variants, scores, {key: e.metrics for key, e in tasks.items()})
    used = [*scores, *exhibits]
    retained = {row.task for row in used if row.protocol == "retained"}
    log, leaks, published, notes = Log(quiet=True), list[Score](), list[Quoted](), list[str]()
    for runs in begun:
        own = runs.corpus.spec
        leaks += measure_leaks(runs, (key for key in own.tasks if key in retained))
        published += quote_published(
            own, runs.documents, [e for e in scores if e.task in own.tasks]
        )
        notes += order_notes(runs)
        absorb(log, runs.corpus.log, same_documents=True)
    notes += [f"This run used {count:,} {what}." for what, count in log.counts.items()]
    results = Results(
        spec=spec.resolved([corpus.plan for corpus in corpora]),
        versions=dict(sorted(each for own in begun for each in own.corpus.versions().items())),
        tasks=tasks,
        **_summaries(spec, begun),
        skipped=log.skipped,
        warnings=log.warnings,
        protocols={row.protocol: PROTOCOL_NOTES[row.protocol] for row in used if row.protocol},
        notes=list(dict.fromkeys(notes)),
        scores=scores,
        leak_probe=leaks,
        comparisons=[row for row in rows if isinstance(row, Comparison)],
        published=published,
        exhibits=exhibits,
        outcomes=[row for row in rows if isinstance(row, Outcome)],
    )
    return with_glossary(results, spec.catalog)


def _summaries(spec: Spec, begun: Sequence[TaskRuns]) -> dict[str, Any]:
    """Describe each corpus as the first task that tests on it, or else learns from it, saw it."""
    found: dict[str, CorpusSummary] = {}
    for side in (0, 1):
        for runs in begun:
            key, train_key = runs.corpus.spec.sides[side], runs.corpus.spec.sides[1]
            if key and key not in found:
                read, windows = (
                    [each for each in own if not train_key or (each.split == TEST) == (side == 0)]
                    for own in (runs.corpus.documents, runs.documents)
                )
                found[key] = CorpusSummary(
                    sha256=content_hash(read),
                    sources=len({window.source for window in windows}),
                    documents=len(windows),
                    sentences=sum(map(len, windows)),
                )
    own = list(found.values())
    hashes = " ".join(each.sha256 for each in own)
    whole = CorpusSummary(
        sha256=hashlib.sha256(hashes.encode()).hexdigest() if own[1:] else hashes,
        **{
            name: sum(getattr(e, name) for e in own)
            for name in ("sources", "documents", "sentences")
        },
    )
    return {"data": whole, "corpora": found if spec.corpora.keys() != {MAIN} else {}}
