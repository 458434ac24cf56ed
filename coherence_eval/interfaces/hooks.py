"""The pluggy hooks. They only announce things; the classes in `components` do the work."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click
import pluggy

from coherence_eval.data.layers import LayerType
from coherence_eval.interfaces.component import Component

GROUP = "coh_eval"
INTERFACE = 1

hookspec = pluggy.HookspecMarker(GROUP)
hookimpl = pluggy.HookimplMarker(GROUP)


@hookspec
def coh_eval_interface() -> int:
    """Return the version of the plugin interface that the plugin was made for. Default: 1."""
    raise NotImplementedError


@hookspec
def coh_eval_components() -> Iterable[type[Component]]:
    """Return component classes."""
    raise NotImplementedError


@hookspec
def coh_eval_layers() -> Iterable[LayerType]:
    """Return the types of layer that the plugin defines, each a `ColumnLayer` or a `MarkLayer`."""
    raise NotImplementedError


@hookspec(firstresult=True)
def coh_eval_usual_task() -> Mapping[str, Any]:
    """Return the table of the task that measures a leak, and that `train` takes by default."""
    raise NotImplementedError


@hookspec(firstresult=True)
def coh_eval_leak_probe(layer: LayerType) -> Mapping[str, Any] | None:
    """Return the table of a model that shows how far this gold layer gives the order away."""
    raise NotImplementedError


@hookspec
def coh_eval_local_options() -> Iterable[str]:
    """Return the names of options that describe one computer, which no model file should keep."""
    raise NotImplementedError


@hookspec
def coh_eval_commands() -> Iterable[click.Command]:
    """Return commands to add to `coh-eval`. It is called only by the command line."""
    raise NotImplementedError


@hookspec
def coh_eval_presets() -> Mapping[str, Mapping[str, Any]]:
    """Return presets by name. Each is a `[models.NAME]` table, with an optional `description`."""
    raise NotImplementedError


@hookspec
def coh_eval_suites() -> Iterable[Path]:
    """Return the specs that `coh-eval bench` offers as suites, each named by its file."""
    raise NotImplementedError


@hookspec
def coh_eval_registries() -> Iterable[Path]:
    """Return files in the format of `registry.toml`."""
    raise NotImplementedError
