"""The `length` and `word-overlap` scorers: baselines that any model should beat."""

from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from coherence_eval import Document, FloatArray, IntArray, Scorer
from coherence_eval_plugins.support.content_words import content_stems


class Length(Scorer):
    """The shorter, the better. It reads no word, yet it often agrees with ratings."""

    name = "length"

    unit: Literal["sentences", "words"] = Field(default="sentences", description="What it counts.")

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        words = sum(len(sentence.words) for sentence in document.sentences)
        return np.full(len(orders), -float(len(document) if self.unit == "sentences" else words))


class WordOverlap(Scorer):
    """The mean overlap of neighbouring sentences: Dice's coefficient of their content stems."""

    name = "word-overlap"
    made_for = "en"

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        stems = [content_stems(sentence.words) for sentence in document.sentences]
        sums = [sum(_dice(stems[a], stems[b]) for a, b in pairwise(own)) for own in orders.tolist()]
        return np.array(sums, dtype=np.float64) / max(1, len(document) - 1)


def _dice(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
