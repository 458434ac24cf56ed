"""The `ngram` featurizer."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from coherence_eval import Features, Featurizer, Grid, IntArray, Layer
from coherence_eval_plugins.engines.transition_codes import code_for
from coherence_eval_plugins.engines.transitions import count_transitions
from coherence_eval_plugins.support.entity_features import (
    EntityFeatures,
    describe_entities,
    layers_for,
)

LONGEST = 5
_CLASS_NAMES = ("other", "salient")


def _distinct(lengths: tuple[int, ...]) -> tuple[int, ...]:
    if not lengths:
        raise ValueError("give at least one length, as in [2, 3]")
    return tuple(sorted(set(lengths)))


class Ngram(Featurizer):
    """The probability of each transition of roles down a column, such as `nil -> Comp.Arg1`.

    A window of cells gives the Cartesian product of their roles. Counts become probabilities
    separately for each length and salience class.
    """

    name = "ngram"

    lengths: Annotated[
        tuple[Annotated[int, Field(ge=1, le=LONGEST)], ...], AfterValidator(_distinct)
    ] = Field(default=(2, 3), description=f"The sentences in a window, each up to {LONGEST}.")
    salience: Annotated[int, BeforeValidator(lambda value: 0 if value is False else value)] = Field(
        default=2,
        ge=0,
        description="Entities with this many mentions or more are a class apart; 0 for one class.",
    )
    all_nil: bool = Field(default=True, description="Whether windows with no role at all count.")
    entity_features: EntityFeatures = ()

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        return layers_for(self.entity_features)

    def featurize(self, grid: Grid, orders: IntArray) -> Features:
        if self.entity_features:
            grid = _join(
                grid, ["/".join(own) for own in describe_entities(grid, self.entity_features)]
            )
        two_classes = self.salience > 1
        code = code_for(grid.role_sets, _CLASS_NAMES if two_classes else ("",), self.lengths)
        salient = (grid.frequencies >= self.salience) & two_classes
        found, counts = count_transitions(grid, orders, salient.astype(np.int64), code)
        all_nil = found.searchsorted(code.all_nil)
        if not self.all_nil:
            counts[:, all_nil] = 0
        totals = np.maximum(np.add.reduceat(counts, all_nil, axis=1), 1)
        counts /= totals.take(found // code.group_size, axis=1)
        if not (occurs := counts.take(all_nil, axis=1).any(axis=0)).all():
            kept = np.ones(len(found), dtype=bool)
            kept[all_nil] = occurs
            found, counts = found[kept], counts.compress(kept, axis=1)
        return Features(tuple([code[each] for each in found.tolist()]), counts)


def _join(grid: Grid, suffixes: list[str]) -> Grid:
    """Return the grid with each column's suffix joined to its roles."""
    different, numbers = np.unique(suffixes, return_inverse=True)
    size = max(1, len(different))
    found, contents = np.unique(grid.contents * size + numbers[grid.columns], return_inverse=True)
    role_sets = tuple(
        tuple(f"{role}/{different[each % size]}" for role in grid.role_sets[each // size])
        for each in found.tolist()
    )
    return replace(grid, contents=contents, role_sets=role_sets)
