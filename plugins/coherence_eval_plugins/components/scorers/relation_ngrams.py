"""The `relation-ngrams` scorer."""

from collections import Counter
from itertools import pairwise, product
from typing import Annotated

import numpy as np
from pydantic import Field

from coherence_eval import Document, Features, FeatureScorer, IntArray
from coherence_eval_plugins.support.senses import CLASSES


class RelationNgrams(FeatureScorer):
    """Lin's first attempt: n-grams of the relation types between neighbouring sentences.

    A text becomes a sequence such as Comp, Exp, nil, Temp. It has no entities, and does not say
    which argument comes first.
    """

    name = "relation-ngrams"
    needs = frozenset({"relations"})

    lengths: tuple[Annotated[int, Field(ge=1, le=5)], ...] = Field(
        default=(1, 2, 3), min_length=1, description="The lengths of the n-grams, each up to 5."
    )

    def featurize(self, document: Document, orders: IntArray) -> Features:
        types = _types_between(document)
        rows = []
        for order in orders.tolist():
            sequence = [types.get(pair, ("nil",)) for pair in pairwise(order)]
            row: dict[tuple[str, ...], float] = {}
            for length in self.lengths:
                windows = zip(*(sequence[i:] for i in range(length)), strict=False)
                counts = Counter(ngram for window in windows for ngram in product(*window))
                total = counts.total()
                row |= {ngram: count / total for ngram, count in counts.items()}
            rows.append(row)
        ngrams = sorted(set().union(*rows))
        values = np.array([[row.get(ngram, 0.0) for ngram in ngrams] for row in rows])
        return Features(tuple(" -> ".join(ngram) for ngram in ngrams), values)


def _types_between(document: Document) -> dict[tuple[int, int], set[str]]:
    types: dict[tuple[int, int], set[str]] = {}
    for relation in document.relations or ():
        tops = [sense.partition(".")[0] for sense in relation.senses]
        for first, second in product(relation.arg1, relation.arg2):
            for pair in ((first.sentence, second.sentence), (second.sentence, first.sentence)):
                types.setdefault(pair, set()).update(CLASSES.get(top, top) for top in tops)
    return types
