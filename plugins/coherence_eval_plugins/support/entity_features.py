"""The features of an entity that the extended models join to each of its roles."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from coherence_eval import Grid, Layer

_HIGHEST_FREQUENCY = 4
_LAYERS: dict[str, Layer] = {"proper": "tags", "type": "named-entities"}

EntityFeatures = Annotated[
    tuple[Literal["frequency", "proper", "type"], ...],
    AfterValidator(lambda names: tuple(sorted(set(names)))),
    Field(
        description="Any of 'frequency' (1, 2, 3, 4+), 'proper' and 'type' (of named entity), "
        "to join to each role."
    ),
]


def layers_for(features: Collection[str]) -> frozenset[Layer]:
    return frozenset(_LAYERS[name] for name in features if name in _LAYERS)


def describe_entities(grid: Grid, features: Collection[str]) -> list[tuple[str, ...]]:
    """Return each entity's values, such as ("F4", "proper", "PERSON")."""
    values = []
    if "frequency" in features:
        values.append([f"F{min(each, _HIGHEST_FREQUENCY)}" for each in grid.frequencies.tolist()])
    if "proper" in features:
        values.append(["proper" if each else "common" for each in grid.proper or ()])
    if "type" in features:
        values.append([f"type={each or 'none'}" for each in grid.types or ()])
    return list(zip(*values, strict=True)) if values else [()] * len(grid.entities)
