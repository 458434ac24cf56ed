"""Finding a model by its name or its file, and making it ready to score."""

import json
import os
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from typing import Any

from coherence_eval.base.errors import CohEvalError, FetchError, ModelError, suggest
from coherence_eval.base.log import logger
from coherence_eval.catalog.catalog import MODEL, PRESET, Catalog, Offer
from coherence_eval.data.seen import Seen
from coherence_eval.interfaces.blame import blamed
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.scorers import Scorer
from coherence_eval.interfaces.sources import Annotator
from coherence_eval.scoring.model_file import Manifest, ModelFile
from coherence_eval.scoring.trained import Source, TrainedModel
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.layer_plan import LayerPlanner
from coherence_eval.spec.models import ModelBuilder
from coherence_eval.spec.overrides import apply_overrides

# Threads that start together would import a library half way, and load one model many times.
_LOADING = RLock()


class _UnusableError(ModelError):
    """A model's table has faults, or something that it needs is missing."""

    cause = ""
    is_for_a_download = False


def load_model(
    model: str | os.PathLike[str] = "default", overrides: Mapping[str, Any] | None = None
) -> TrainedModel:
    """Open a model of the registry, a file from `coh-eval train`, or a scorer that learns nothing.

    A string that is such a name means that model, even beside a file of the same name.
    `overrides` maps dotted keys of the model's table to values, as in `{"scorer.device": "cuda"}`.
    It raises `ModelError` if there is no such model, if its file is damaged, or if it lacks
    something.
    """
    path = Path(model)
    changed_at = path.stat().st_mtime_ns if path.is_file() else None
    name = model if isinstance(model, str) else None
    changes = json.dumps(dict(overrides or {}), default=str)
    with _LOADING:
        try:
            return _load(name, path.absolute(), changed_at, changes)
        except _UnusableError as error:
            raise ModelError(str(error)) from None


@lru_cache(maxsize=8)
def _load(name: str | None, path: Path, changed_at: int | None, changes: str) -> TrainedModel:
    catalog, overrides = Catalog.installed(), json.loads(changes)
    shipped = {
        alias: offer
        for offer in catalog.offers(MODEL)
        for alias in (offer.name, *offer.value.aliases)
    }
    if name in shipped:
        is_alias = name != shipped[name].name
        return (_aliased if is_alias else _shipped)(shipped[name], overrides, catalog)
    for key in (PRESET, Scorer.kind):
        if name and any(offer.name == name for offer in catalog.offers(key)):
            untrained = ModelFile(Manifest(model={key: name}), {}, Seen.of([]))
            return build_trained(Source(name, overrides), untrained, catalog)
    if changed_at is None:
        known = [*shipped, *(offer.name for offer in catalog.offers(Scorer.kind))]
        hint = f"; {suggest(name, known)}{catalog.troubles}" if name else ""
        raise ModelError(f"there is no model and no file {name or str(path)!r}{hint}")
    return build_trained(Source(path, overrides), ModelFile.load(path), catalog)


def _shipped(offer: Offer, overrides: dict[str, Any], catalog: Catalog) -> TrainedModel:
    file = ModelFile.load(offer.value.location)
    return build_trained(Source(offer.name, overrides), file, catalog)


def _aliased(offer: Offer, overrides: dict[str, Any], catalog: Catalog) -> TrainedModel:
    """An alias may mean another model where its own cannot be had, or lacks an option."""
    entry = offer.value
    if entry.fallback and not all(map(_is_installed, entry.imports)):
        cause = f"the extra `{entry.extra}` is missing; `pip install '.[{entry.extra}]'` adds it"
        return _instead(entry.fallback, offer, cause, overrides, catalog)
    try:
        return _shipped(offer, overrides, catalog)
    except _UnusableError as error:
        if error.is_for_a_download and entry.fallback:
            other = entry.fallback
        elif overrides and entry.formerly:
            other = entry.formerly
        else:
            raise
        try:
            return _instead(other, offer, error.cause, overrides, catalog)
        except _UnusableError as second:
            raise ModelError(f"{error}\nnor can {other}: {second.cause}") from None


def _instead(
    name: str, wanted: Offer, cause: str, overrides: dict[str, Any], catalog: Catalog
) -> TrainedModel:
    model = _shipped(catalog.find(MODEL, name), overrides, catalog)
    logger.warning("the model is %s, as %s cannot be used: %s", name, wanted.name, cause)
    return model


def _is_installed(module: str) -> bool:
    """One that is there and fails to import is a fault to report, and no missing extra."""
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # Its parent package is missing.
        return False


def build_trained(source: Source, file: ModelFile, catalog: Catalog) -> TrainedModel:
    name = source.model.name if isinstance(source.model, Path) else source.model
    manifest, checker = file.manifest, Checker(catalog, Path())
    builder = ModelBuilder({}, checker)
    tables = {"models": {"model": deepcopy(manifest.model)}}
    overrides = {f"models.model.{key}": value for key, value in source.overrides.items()}
    apply_overrides(tables, overrides, checker)
    model = builder.build(tables["models"]["model"], "model")
    if not file.weights and any(isinstance(each, Ranker) for _, each in builder.built):
        raise ModelError(f"{name} is not trained; `coh-eval train` makes a model file from a spec")
    named = {
        key: checker.component(Annotator, table, f"annotators.{key}", key)
        for key, table in _as_they_were(manifest.annotators, catalog).items()
    }
    lacks_a_download = False
    for key, component in builder.built:
        try:
            with blamed(component):
                component.check()
        except CohEvalError as error:
            checker.fault(key, str(error))
            lacks_a_download |= isinstance(error, FetchError)
    plan = LayerPlanner(checker, named, set(), set()).plan_for_texts(builder.built, model)
    if checker.faults or model is None:
        faults = list(map(str, dict.fromkeys(checker.faults)))
        unusable = _UnusableError("\n  ".join([f"the model {name} cannot be used:", *faults]))
        unusable.cause, unusable.is_for_a_download = "; ".join(faults), lacks_a_download
        raise unusable
    try:
        ranking = model.load(file.weights)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the model {name} is damaged ({error})") from error
    _warn_of_changes(name, manifest, list(plan.used.values()))
    among = manifest.trained_on.get("percentiles")
    hidden = frozenset() if manifest.trained_on.get("layout", True) else catalog.written_layers
    return TrainedModel(
        name, model, ranking, plan, file.seen, file.reference, source, among, hidden
    )


def _as_they_were(tables: Mapping[str, Any], catalog: Catalog) -> dict[str, Any]:
    """A file has each option of its day, so one that it lacks is newer than its scores."""
    tables = dict(tables)
    for each in (offer.value for offer in catalog.offers(Annotator.kind)):
        if each.former_defaults and (each.name in tables or each.automatic):
            tables[each.name] = {**each.former_defaults, **tables.get(each.name, {})}
    return tables


def _warn_of_changes(name: str, manifest: Manifest, annotators: list[Annotator]) -> None:
    if manifest.protocol == "retained" and annotators:
        logger.warning(
            "%s was trained on retained annotation, and now gets an annotator's; for new texts, "
            'train it with relations = "reparsed"',
            name,
        )
    now = {key: value for each in annotators for key, value in each.versions().items()}
    for key, then in manifest.analysers.items():
        # A library's patch release changes no analysis.
        if now.get(key, then).split(".")[:2] != then.split(".")[:2]:
            logger.warning(
                "%s was trained with %s %s, and this is %s; its scores may differ",
                *(name, key, then, now[key]),
            )
