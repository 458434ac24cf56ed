"""A plugin of coh-eval: the featurizer `released-featurizer`."""

import numpy as np
from coherence_eval import Features, Featurizer, Grid, IntArray, hookimpl
from pydantic import Field


class ReleasedFeaturizerFeaturizer(Featurizer):
    """How many entities two sentences share, for each distance between them."""

    name = "released-featurizer"

    reach: int = Field(default=3, ge=1, description="The longest distance.")

    def featurize(self, grid: Grid, orders: IntArray) -> Features:
        filled = np.zeros((grid.height, len(grid.entities)))
        filled[grid.rows, grid.columns] = 1
        shared = filled @ filled.T
        distances = range(1, self.reach + 1)
        sums = [shared[orders[:, :-step], orders[:, step:]].sum(axis=1) for step in distances]
        names = tuple(f"distance {step}" for step in distances)
        return Features(names, np.stack(sums, axis=1) / max(1, grid.height))


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedFeaturizerFeaturizer]


@hookimpl
def coh_eval_interface() -> int:
    return 1
