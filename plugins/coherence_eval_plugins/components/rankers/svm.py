"""The `svm` ranker."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from threading import Lock

import numpy as np
from pydantic import Field

from coherence_eval import (
    Arrays,
    Features,
    FloatArray,
    Ranker,
    Training,
    mean_norm,
    pair_differences,
)

_MOST_ITERATIONS = 10_000
# The solver has one random generator for the process, and a cluster's worker has many threads.
_SOLVER = Lock()


@dataclass(frozen=True)
class LinearRanking:
    weights: Mapping[str, float]

    def score(self, item: Features) -> FloatArray:
        weights = np.array([self.weights.get(name, 0.0) for name in item.names])
        # A matrix product may sum equal rows in different orders, and so break their tie.
        return np.asarray((item.values * weights).sum(axis=1), dtype=np.float64)


class Svm(Ranker):
    """SVM-light's linear ranking machine: hinge loss on better - worse, with no bias."""

    name = "svm"

    c: float | None = Field(
        default=None,
        gt=0,
        allow_inf_nan=False,
        description="The cost of an error. Default: 1 / (mean length of the differences)^2.",
    )

    def versions(self) -> dict[str, str]:
        return {"scikit-learn": version("scikit-learn")}

    def save(self, ranking: LinearRanking) -> Arrays:
        weights = {name: weight for name, weight in ranking.weights.items() if weight}
        return {
            "names": np.array(list(weights), dtype=np.str_),
            "values": np.array(list(weights.values()), dtype=np.float64),
        }

    def load(self, arrays: Arrays) -> LinearRanking:
        names, values = arrays["names"].tolist(), map(float, arrays["values"])
        return LinearRanking(dict(zip(names, values, strict=True)))

    def fit(self, training: Training[Features]) -> LinearRanking:
        from sklearn.svm import LinearSVC

        names, differences = pair_differences(training)
        if not differences.nnz:
            return LinearRanking({})
        cost = self.c or mean_norm(differences) ** -2
        if differences.shape[0] == 1:
            differences, cost = differences[[0, 0]], cost / 2
        # The solver wants two classes. Without a bias, (-d, -1) is the same constraint as (d, +1).
        signs = np.resize([1.0, -1.0], differences.shape[0])
        differences.data *= np.repeat(signs, np.diff(differences.indptr))
        solver = LinearSVC(
            C=cost,
            loss="hinge",
            dual=True,
            fit_intercept=False,
            tol=1e-3,  # SVM-light's.
            max_iter=_MOST_ITERATIONS,
            random_state=training.seed % 2**32,
        )
        with _SOLVER:
            solver.fit(differences, signs)
        return LinearRanking(dict(zip(names, solver.coef_[0].tolist(), strict=True)))
