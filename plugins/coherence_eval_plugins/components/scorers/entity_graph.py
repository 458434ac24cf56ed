"""The `entity-graph` scorer."""

from typing import Literal

import numpy as np
from pydantic import Field

from coherence_eval import FloatArray, Grid, GridScorer, IntArray

_ROLE_WEIGHTS = {"S": 3.0, "O": 2.0}
_EDGES_AT_ONCE = 1 << 20


class EntityGraph(GridScorer):
    """The mean out-degree of sentences linked by shared entities (Guinaudeau and Strube 2013).

    It learns nothing. An edge goes from each sentence to each later one that shares an entity.
    """

    name = "entity-graph"

    projection: Literal["unweighted", "weighted", "syntactic"] = Field(
        default="syntactic",
        description="An edge weighs 1; or the number of shared entities; or the sum over them of "
        "the product of their two roles' weights: S 3, O 2, any other 1.",
    )
    distance: bool = Field(
        default=True,
        description="Divide an edge by the distance of its sentences. Without it, all orders tie.",
    )

    def score(self, grid: Grid, orders: IntArray) -> FloatArray:
        from scipy.sparse import csr_array, triu

        weights = np.ones(len(grid.role_sets))
        if self.projection == "syntactic":
            weights[:] = [max(_ROLE_WEIGHTS.get(r, 1) for r in roles) for roles in grid.role_sets]
        shape = (grid.height, len(grid.entities))
        mentions = csr_array((weights[grid.contents], (grid.rows, grid.columns)), shape=shape)
        edges = triu(mentions @ mentions.T, k=1, format="csr").tocoo()
        strengths = np.ones(edges.nnz) if self.projection == "unweighted" else edges.data
        if not self.distance:
            return np.full(len(orders), strengths.sum() / grid.height)
        step, sums = max(1, _EDGES_AT_ONCE // max(1, edges.nnz)), []
        for start in range(0, len(orders), step):
            places = orders[start : start + step].argsort(axis=1)
            sums.append((strengths / abs(places[:, edges.row] - places[:, edges.col])).sum(axis=1))
        return np.asarray(np.concatenate(sums) / (grid.height or 1), dtype=np.float64)
