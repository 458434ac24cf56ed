"""`run` and `train`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from coherence_eval.api.memory import Components, add_components, reader_of
from coherence_eval.base.log import logger
from coherence_eval.base.output import prepare_folder
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.results import Results
from coherence_eval.running.runner import run_spec
from coherence_eval.scoring.loading import build_trained
from coherence_eval.scoring.train import model_key, train_model
from coherence_eval.scoring.trained import Source, TrainedModel
from coherence_eval.spec import Spec, SpecSource, load_spec
from coherence_eval.work.workers import open_workers


def run(
    spec: SpecSource,
    *,
    documents: Iterable[Any] | None = None,
    components: Components = (),
    out: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int = 1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Results:
    """Run a spec, given as the path of a TOML file or as a mapping, and return its results.

    `documents` are strings, `Document`s or spaCy `Doc`s, which take the place of the files of
    `[corpus]`. `components` are classes and layer types that no installed plugin offers.

    With `out`, results.json and report.html are written to that folder. `overrides` maps dotted
    keys to values, as `--set` does. `jobs` is the number of processes, or -1 for one on each
    core, and `scheduler` is the address of a Dask cluster; neither changes a score. Without
    `cache`, no earlier work is used, and none is kept. A mistake in the spec or the corpus raises
    a `CohEvalError`. If a task fails, `out` still gets the scores that were finished.
    """
    loaded = _load(spec, documents, components, overrides, to_train=False)
    folder = None if out is None else Path(out)
    return run_spec(loaded, folder, jobs=jobs, cache=cache, scheduler=scheduler)


def train(
    spec: SpecSource,
    *,
    model: str | None = None,
    task: str | None = None,
    documents: Iterable[Any] | None = None,
    components: Components = (),
    out: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int = 1,
    cache: bool = True,
    scheduler: str | None = None,
) -> TrainedModel:
    """Train the `model` of a spec on the pairs of its `task`, and return it ready for `score`.

    Each is a key of the spec, and may be left out where there is only one. With `out`, the model
    is also saved to that file. The other arguments are those of `run`.
    """
    loaded = _load(spec, documents, components, overrides, to_train=True)
    if out is not None:
        prepare_folder(Path(out).parent)
    with open_workers(jobs, scheduler, cache=cache) as workers:
        file, skipped = train_model(loaded, model, task, workers)
    for each in skipped:
        logger.warning("left out %s", each)
    if out is not None:
        file.save(Path(out))
    name = model_key(loaded, model) if out is None else Path(out).absolute()
    return build_trained(Source(name, {}), file, loaded.catalog)


def _load(
    spec: SpecSource,
    documents: Iterable[Any] | None,
    components: Components,
    overrides: Mapping[str, Any] | None,
    to_train: bool,
) -> Spec:
    catalog = Catalog.installed()
    add_components(catalog, components)
    reader = None if documents is None else reader_of(documents, catalog)
    default_task = catalog.usual_task.get("name") if to_train else None
    return load_spec(spec, catalog, overrides, default_task=default_task, reader=reader)
