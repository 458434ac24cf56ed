"""The checks. Each returns what is wrong, or None."""

from collections.abc import Mapping, Sequence, Set
from copy import deepcopy
from dataclasses import fields, is_dataclass
from math import isclose, isnan
from typing import Any

import numpy as np
from pydantic import BaseModel

from coherence_eval.conformance.material import hollow_documents, orders_of
from coherence_eval.conformance.probes import Probe
from coherence_eval.data.documents import Document

_ROUNDING = 1e-5  # Of single precision.


def repeatable_output(probe: Probe, documents: Sequence[Document]) -> str | None:
    """The second pass goes backwards, so that whatever one call leaves for the next shows too."""
    inputs = probe.inputs(documents)
    first = [probe.call(*deepcopy(given)) for given in inputs]
    for given, earlier in zip(reversed(inputs), reversed(first), strict=True):
        if not _alike(earlier, probe.call(*deepcopy(given)), 0):
            return f"two calls on {_name(given)} differ; take all randomness from the seed"
    return None


def untouched_input(probe: Probe, documents: Sequence[Document]) -> str | None:
    for given in deepcopy(probe.inputs(documents)):
        before = deepcopy(probe.state(given))
        probe.call(*given)
        if not _alike(before, probe.state(given), 0):
            return f"it changes what it is given for {_name(given)}, which all models share"
    return None


def valid_spans(probe: Probe, documents: Sequence[Document]) -> str | None:
    for given in deepcopy(probe.inputs(documents)):
        for fault in probe.faults(given, probe.call(*given)):
            return f"on {_name(given)}, {fault}"
    return None


def empty_documents(probe: Probe, documents: Sequence[Document]) -> str | None:
    return valid_spans(probe, hollow_documents(probe.component, probe.catalog))


def no_stored_order(probe: Probe, documents: Sequence[Document]) -> str | None:
    for document in deepcopy(documents):
        for order in orders_of(document)[1:]:
            if not _alike(*probe.both_ways(document, order), _ROUNDING):
                return (
                    f"the order {order.tolist()} of {document.id} gives another result than a text "
                    "written in that order, so it can tell the original without reading it; if it "
                    "is meant to look across sentences, set `depends_on_order = True`"
                )
    return None


def _name(given: tuple[Any, ...]) -> str:
    return str(getattr(given[0], "id", given[0]))


def _alike(first: Any, second: Any, tolerance: float) -> bool:
    first, second = _opened(first), _opened(second)
    if isinstance(first, float) and isinstance(second, float):
        both_nan = isnan(first) and isnan(second)
        return both_nan or isclose(first, second, rel_tol=tolerance, abs_tol=tolerance)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        same_keys = first.keys() == second.keys()
        return same_keys and all(_alike(first[key], second[key], tolerance) for key in first)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        pairs = zip(first, second, strict=False)
        return len(first) == len(second) and all(_alike(*each, tolerance) for each in pairs)
    return bool(first == second)


def _opened(value: Any) -> Any:
    """Return an object's content, as many compare by identity or leave fields out."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, BaseModel):
        return dict(value)
    return (
        vars(value)
        if hasattr(value, "__dict__") and not isinstance(value, Mapping | Set)
        else value
    )
