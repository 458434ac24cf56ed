"""Options whose values are components themselves."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from coherence_eval.catalog.catalog import Catalog
from coherence_eval.interfaces.component import dump_component
from coherence_eval.interfaces.perturbation import Perturbation
from coherence_eval.spec.checker import Checker, join_key


def _perturbations(values: object, info: ValidationInfo) -> tuple[Perturbation, ...]:
    if not isinstance(values, list | tuple) or not values:
        raise ValueError("expected a list of one or more perturbations")
    checker = info.context["checker"] if info.context else Checker(Catalog.installed(), Path())
    key = join_key(info.context["key"] if info.context else "", info.field_name or "")
    built = [
        value
        if isinstance(value, Perturbation)
        else checker.component(Perturbation, value, join_key(key, number))
        for number, value in enumerate(values)
    ]
    if checker.faults and not info.context:
        raise ValueError("; ".join(map(str, checker.faults)))
    return tuple(filter(None, built))


Perturbations = Annotated[
    tuple[Perturbation, ...],
    PlainValidator(_perturbations, json_schema_input_type=list[str | dict[str, Any]]),
    PlainSerializer(lambda built: list(map(dump_component, built))),
]
"""A list of perturbations, each a name or a table with `name` and options."""
