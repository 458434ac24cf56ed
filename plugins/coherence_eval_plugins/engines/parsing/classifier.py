"""Logistic regression over named features. Only training needs scikit-learn."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from coherence_eval import Arrays, FloatArray

Names = Sequence[str]

NONE = "none"
_FEWEST_USES = 2


class Classifier:
    def __init__(self, names: Names, classes: Names, weights: FloatArray) -> None:
        """`weights` has a row for each name, and then one of biases."""
        if weights.shape != (len(names) + 1, len(classes)):
            raise ValueError("a classifier's weights do not fit its features")
        self.classes, self._weights = list(classes), weights
        self._rows = {name: row for row, name in enumerate(names)}

    def evidence(self, names: Iterable[str]) -> FloatArray:
        """Return what these features add to each class's log-odds. Unknown ones add nothing."""
        rows = [row for row in map(self._rows.get, dict.fromkeys(names)) if row is not None]
        total: FloatArray = self._weights.take(rows, axis=0).sum(axis=0)
        return total

    def chances(self, evidence: FloatArray) -> dict[str, float]:
        total = evidence + self._weights[-1]
        odds = np.exp(total - total.max())
        return dict(zip(self.classes, (odds / odds.sum()).tolist(), strict=True))

    def predict(self, names: Iterable[str]) -> dict[str, float]:
        return self.chances(self.evidence(names))

    def arrays(self, prefix: str) -> Arrays:
        return {
            f"{prefix}.names": np.array(list(self._rows), dtype=np.str_),
            f"{prefix}.classes": np.array(self.classes, dtype=np.str_),
            f"{prefix}.weights": self._weights.astype(np.float16),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> Self:
        names, classes = (arrays[f"{prefix}.{key}"].tolist() for key in ("names", "classes"))
        return cls(names, classes, arrays[f"{prefix}.weights"].astype(np.float64))

    @classmethod
    def fit(cls, examples: Sequence[tuple[Names, str]], cost: float) -> Self:
        """Learn from features and their class."""
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        uses = Counter(name for names, _ in examples for name in set(names))
        labels = [label for _, label in examples]
        rows = [{n: 1 for n in names if uses[n] >= _FEWEST_USES} for names, _ in examples]
        if len(set(labels)) < 2 or not any(rows):
            return cls([], [max(sorted(labels), key=labels.count, default="")], np.zeros((1, 1)))
        vectorizer = DictVectorizer()
        solver = LogisticRegression(C=cost, solver="newton-cg", tol=1e-5, max_iter=200)
        solver.fit(vectorizer.fit_transform(rows), labels)
        weights = np.vstack([solver.coef_.T, solver.intercept_])
        if weights.shape[1] == 1:
            weights = np.hstack([-weights, weights]) / 2
        return cls(vectorizer.feature_names_, solver.classes_.tolist(), weights)


def likeliest(chances: Mapping[str, float]) -> str:
    return max(chances, key=chances.__getitem__)
