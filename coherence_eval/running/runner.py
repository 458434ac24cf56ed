"""Running a spec."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coherence_eval.base.errors import CohEvalError
from coherence_eval.base.log import Log, logger
from coherence_eval.base.output import prepare_folder
from coherence_eval.base.records import PROTOCOL_NOTES
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.digests import content_hash
from coherence_eval.data.documents import Document
from coherence_eval.data.exhibits import Exhibit, Heatmap, Plot, Table
from coherence_eval.data.results import Comparison, CorpusSummary, Outcome, Results, Row, Score
from coherence_eval.report import write_report
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.running.published import quote_published
from coherence_eval.running.sweep_exhibits import sweep_exhibits
from coherence_eval.running.task_runs import TaskRuns
from coherence_eval.spec import Spec, SpecSource, load_spec
from coherence_eval.work.blame import blaming
from coherence_eval.work.workers import Workers, open_workers


def run(
    spec: SpecSource,
    *,
    out: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int = 1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Results:
    """Run a spec, given as the path of a TOML file or as a mapping, and return its results.

    With `out`, results.json and report.html are written to that folder. `overrides` maps dotted
    keys to values, as `--set` does. `jobs` is the number of processes, or -1 for one on each
    core, and `scheduler` is the address of a Dask cluster; neither changes a score. Without
    `cache`, no earlier work is used, and none is kept. A mistake in the spec or the corpus raises
    a `CohEvalError`. If a task fails, `out` still gets the scores that were finished.
    """
    with blaming():
        loaded = load_spec(spec, Catalog.installed(), overrides)
    if out is not None:
        prepare_folder(Path(out))
    with open_workers(jobs, scheduler, cache=cache) as workers, blaming():
        results, error = _run_spec(loaded, workers)
    if out is not None:
        results.save(Path(out, "results.json"))
        write_report(results, Path(out))
        if error:
            logger.warning("the scores that were finished are in %s", Path(out, "results.json"))
    if error:
        raise error
    return results


def _run_spec(spec: Spec, workers: Workers) -> tuple[Results, CohEvalError | None]:
    corpus = PlannedCorpus.read(spec)
    if corpus.plan.annotators:
        # Annotation is slow, so a task that cannot run says so first.
        corpus.describe_tasks(corpus.cut(corpus.documents, Log()), Log(quiet=True))
    windows = corpus.cut(corpus.annotate(corpus.documents, workers), corpus.log)
    corpus.describe_tasks(windows, corpus.log)

    runs, rows = TaskRuns(corpus, windows, workers), list[Row | Exhibit]()
    try:
        with blaming():
            for key in spec.tasks:
                for row in runs.run(key):
                    rows.append(row)
    except CohEvalError as error:
        if not any(isinstance(row, Score) for row in rows):
            raise
        return _results(runs, rows).model_copy(update={"error": str(error)}), error
    return _results(runs, rows), None


def _results(runs: TaskRuns, rows: Sequence[Row | Exhibit]) -> Results:
    corpus, windows, spec = runs.corpus, runs.documents, runs.corpus.spec
    scores = [row for row in rows if isinstance(row, Score)]
    exhibits = [row for row in rows if isinstance(row, Table | Heatmap | Plot)]
    exhibits += sweep_exhibits(spec.variants, scores)
    used = [*scores, *exhibits]
    retained = dict.fromkeys(row.task for row in used if row.protocol == "retained")
    return Results(
        spec=spec.resolved(corpus.plan),
        versions=corpus.versions(),
        data=_describe(corpus, windows),
        skipped=corpus.log.skipped,
        warnings=corpus.log.warnings,
        protocols={row.protocol: PROTOCOL_NOTES[row.protocol] for row in used if row.protocol},
        notes=_notes(spec),
        scores=scores,
        leak_probe=[score for key in retained if (score := runs.probe_leak(key))],
        comparisons=[row for row in rows if isinstance(row, Comparison)],
        published=list(quote_published(spec, windows, scores)),
        exhibits=exhibits,
        outcomes=[row for row in rows if isinstance(row, Outcome)],
    )


def _describe(corpus: PlannedCorpus, windows: Sequence[Document]) -> CorpusSummary:
    return CorpusSummary(
        sha256=content_hash(corpus.documents),
        sources=len({window.source for window in windows}),
        documents=len(windows),
        sentences=sum(map(len, windows)),
    )


def _notes(spec: Spec) -> list[str]:
    keys = ", ".join(key for key, model in spec.models.items() if "coreference" in model.needs)
    note = f"Coreference was annotated on the original order, which may flatter {keys}."
    return [note] if keys else []
