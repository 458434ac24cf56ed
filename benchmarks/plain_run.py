"""The shuffle test for `lin2011` with the plain version's features: the baseline command.

It borrows the reader, the orders and the folds, so that it judges the very same pairs.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from benchmarks.common import FOLDS, gum_windows
from coherence_eval.evaluation import cross_validation, draw_orders
from tests import plain


def differences(document) -> list[dict[str, float]]:
    columns = plain.role_matrix(document)
    orders = draw_orders(document, 20, seed=0).tolist()
    original, *shuffles = (plain.transitions(columns, order) for order in orders)
    return [
        {name: original.get(name, 0) - other.get(name, 0) for name in original | other}
        for other in shuffles
    ]


def accuracy(gum: Path) -> float:
    documents = gum_windows(gum)
    rows = [differences(document) for document in documents]
    owners = np.repeat(np.arange(len(documents)), [len(own) for own in rows])
    matrix = DictVectorizer().fit_transform(row for own in rows for row in own)
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    wins = 0
    for split in cross_validation(documents, FOLDS, seed=0):
        train, test = (matrix[np.isin(owners, side)] for side in (split.train, split.test))
        cost = np.mean(np.sqrt(train.power(2).sum(axis=1))) ** -2
        signs = np.resize([1.0, -1.0], train.shape[0])
        solver = LinearSVC(C=cost, loss="hinge", fit_intercept=False, tol=1e-3, random_state=0)
        solver.fit(train.multiply(signs[:, None]).tocsr(), signs)
        wins += (solver.decision_function(test) > 1e-10).sum()
    return wins / matrix.shape[0]


if __name__ == "__main__":
    print(accuracy(Path(sys.argv[1])))
