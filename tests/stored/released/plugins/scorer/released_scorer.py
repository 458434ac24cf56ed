"""A plugin of coh-eval: the scorer `released-scorer`."""

from itertools import pairwise

import numpy as np
from coherence_eval import Document, FloatArray, IntArray, Scorer, hookimpl
from pydantic import Field


class ReleasedScorerScorer(Scorer):
    """The share of sentences that take up a long word of the one before."""

    name = "released-scorer"

    letters: int = Field(default=4, ge=1, description="The fewest letters of a long word.")

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        # Work on each sentence once. Each row of `orders` then lists the sentences of one order.
        words = [
            {word.lower() for word in sentence.words if len(word) >= self.letters}
            for sentence in document.sentences
        ]
        linked = [sum(bool(words[a] & words[b]) for a, b in pairwise(own)) for own in orders]
        return np.array(linked) / max(1, len(document) - 1)


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedScorerScorer]


@hookimpl
def coh_eval_interface() -> int:
    return 1
