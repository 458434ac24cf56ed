"""Gathering from a spec what one of its scorers is tuned on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from coherence_eval.base.errors import CorpusError, ModelError
from coherence_eval.base.log import Log, absorb
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.interfaces.perturbation import Curriculum
from coherence_eval.interfaces.scorers import Scorer
from coherence_eval.models.simple import ScorerModel
from coherence_eval.running.planned_corpus import PlannedCorpus
from coherence_eval.scoring.train import model_key
from coherence_eval.spec import load_spec
from coherence_eval.work.workers import Workers


def plan_tuning(
    source: Path,
    overrides: Mapping[str, Any],
    key: str | None,
    workers: Workers,
    log: Log,
) -> tuple[Scorer, Curriculum]:
    spec = load_spec(source, Catalog.installed(), overrides, default_task="damage")
    key = model_key(spec, key)
    model = spec.models[key]
    if not isinstance(model, ScorerModel) or type(model.scorer).learn is Scorer.learn:
        raise ModelError(f'the model {key} cannot be tuned; choose one with scorer = "encoder"')
    perturbations = [each for task in spec.tasks.values() for each in task.perturbations_used]
    if not perturbations:
        raise ModelError("no task of the spec has perturbations; add [tasks.damage]")
    corpus = PlannedCorpus.read(spec)
    documents = corpus.cut(corpus.annotate(corpus.documents, workers), corpus.log)
    absorb(log, corpus.log)
    has_splits = len({each.split for each in documents} - {None}) > 1
    sides = {
        name: [each for each in documents if (each.split if has_splits else "train") == name]
        for name in ("train", "dev")
    }
    for each in (each for each in documents if has_splits and each.split not in sides):
        log.skip("document", "held out of the training", each.id)
    if not sides["train"]:
        raise CorpusError("the corpus has splits, and none of them is train")
    return model.scorer, Curriculum(
        documents=sides["train"],
        dev=sides["dev"],
        perturbations=perturbations,
        seed=spec.seed,
        checkpoints=workers.checkpoints,
    )
