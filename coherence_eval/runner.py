"""Running a spec."""

import os
import platform
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from coherence_eval.catalog import Catalog
from coherence_eval.documents import Document, content_hash
from coherence_eval.experiment import Experiment
from coherence_eval.log import Log
from coherence_eval.open_corpus import OpenCorpus
from coherence_eval.output import prepare_folder
from coherence_eval.reparsed import ReparsedModel
from coherence_eval.results import PROTOCOL_NOTES, Data, Outcome, Results, Row, Score
from coherence_eval.spec import Spec, SpecSource, load_spec
from coherence_eval.workers import Workers


def run(
    spec: SpecSource,
    *,
    out: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int = 1,
) -> Results:
    """Run a spec, given as the path of a TOML file or as a mapping, and return its results.

    With `out`, they are also written to that folder. `overrides` maps dotted keys to values, as
    `--set` does. `jobs` is the number of processes, or -1 for one on each core; it changes no
    score. A mistake in the spec or the corpus raises a `CohEvalError`.
    """
    if jobs < 1 and jobs != -1:
        raise ValueError(f"jobs must be 1 or more, or -1 for all cores, not {jobs}")
    loaded = load_spec(spec, Catalog.installed(), overrides)
    if out is not None:
        prepare_folder(Path(out))
    results = run_spec(loaded, Workers(jobs))
    if out is not None:
        results.save(Path(out, "results.json"))
    return results


def run_spec(spec: Spec, workers: Workers) -> Results:
    corpus = OpenCorpus.read(spec)
    if corpus.plan.annotators:
        # Annotation is slow, so a task that cannot run says so first.
        corpus.describe_tasks(corpus.cut(corpus.documents, Log()))
    windows = corpus.cut(corpus.annotate(corpus.documents, workers), corpus.log)
    corpus.describe_tasks(windows)
    rows = [row for name in spec.tasks for row in _run_task(name, corpus, windows, workers)]
    scores = [row for row in rows if isinstance(row, Score)]
    return Results(
        spec=spec.resolved(corpus.plan),
        versions=_versions(corpus),
        data=Data(
            sha256=content_hash(corpus.documents),
            sources=len({window.source for window in windows}),
            documents=len(windows),
            sentences=sum(map(len, windows)),
        ),
        skipped=corpus.log.skipped,
        warnings=corpus.log.warnings,
        protocols={
            each.protocol: PROTOCOL_NOTES[each.protocol] for each in scores if each.protocol
        },
        scores=scores,
        outcomes=[row for row in rows if isinstance(row, Outcome)],
    )


def _run_task(
    name: str, corpus: OpenCorpus, documents: Sequence[Document], workers: Workers
) -> Iterator[Row]:
    protocol, parser = corpus.plan.protocols[name], corpus.plan.parser
    models = dict(corpus.spec.models)
    using_relations = [key for key, model in models.items() if "relations" in model.needs]
    if protocol == "reparsed" and parser:
        models |= {key: ReparsedModel(models[key], parser) for key in using_relations}
    experiment = Experiment(
        key=name,
        documents=documents,
        models=models,
        seed=corpus.spec.seed,
        log=corpus.log,
        _workers=workers,
    )
    for row in corpus.spec.tasks[name].run(experiment):
        # Stamped here, so that no task can forget it.
        if isinstance(row, Score) and row.model in using_relations:
            row = row.model_copy(update={"protocol": protocol})
        yield row


def _versions(corpus: OpenCorpus) -> dict[str, str]:
    versions = {"python": platform.python_version(), "numpy": version("numpy")}
    versions |= corpus.spec.catalog.versions(corpus.components)
    for component in corpus.components:
        versions |= component.versions()
    return dict(sorted(versions.items()))
