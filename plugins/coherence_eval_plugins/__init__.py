"""The built-in components, announced through the same hooks as any other package's."""

import tomllib
from pathlib import Path
from typing import Any

from coherence_eval import CORE_LAYERS, LayerType, hookimpl
from coherence_eval_plugins.components import (
    annotators,
    extractors,
    featurizers,
    perturbations,
    rankers,
    readers,
    roles,
    scorers,
)
from coherence_eval_plugins.support.layers import LAYERS

__all__: list[str] = []

_FOLDER = Path(__file__).parent


@hookimpl
def coh_eval_components() -> list[type]:
    kinds = (readers, annotators, extractors, roles, featurizers, rankers, scorers, perturbations)
    return [component for kind in kinds for component in kind.COMPONENTS]


@hookimpl
def coh_eval_layers() -> list[LayerType]:
    return [*CORE_LAYERS, *LAYERS]


@hookimpl
def coh_eval_leak_probe(layer: LayerType) -> dict[str, Any]:
    by_layer = {"name": "layer-probe", "layer": layer.name}
    return {"scorer": "leak-probe" if layer.name == "relations" else by_layer}


@hookimpl
def coh_eval_local_options() -> list[str]:
    return ["device"]  # A model that was trained on a GPU must open where there is none.


@hookimpl
def coh_eval_commands() -> list[Any]:
    from coherence_eval_plugins.commands import COMMANDS

    return list(COMMANDS)


@hookimpl
def coh_eval_presets() -> dict[str, Any]:
    return tomllib.loads((_FOLDER / "presets.toml").read_text(encoding="utf-8"))


@hookimpl
def coh_eval_registries() -> list[Path]:
    # A wheel carries the registry inside this package; a checkout keeps it at the top.
    packaged = _FOLDER / "registry.toml"
    return [packaged if packaged.exists() else _FOLDER.parents[1] / "registry.toml"]
