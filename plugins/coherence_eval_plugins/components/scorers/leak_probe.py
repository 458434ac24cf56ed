"""The `leak-probe` scorer."""

from itertools import accumulate

import numpy as np

from coherence_eval import Document, FloatArray, IntArray, Scorer, Span


class LeakProbe(Scorer):
    """Shows how far retained relations give the order away. It reads no word and learns nothing.

    It counts the neighbouring sentences a, b for which some relation's Arg1 ends in a and its
    Arg2 starts in b.
    """

    name = "leak-probe"
    needs = frozenset({"relations"})

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        crossing = [each for each in document.relations or () if each.crosses_sentences]
        linked = np.zeros(orders.shape, dtype=bool)
        if crossing:
            # Ends and starts are those of the order being scored, not of the stored one.
            places = np.argsort(orders, axis=1)
            ends = _reduce(np.maximum, places, [each.arg1 for each in crossing])
            starts = _reduce(np.minimum, places, [each.arg2 for each in crossing])
            hits = starts == ends + 1
            linked[hits.nonzero()[0], ends[hits]] = True
        return np.asarray(linked.sum(axis=1), dtype=np.float64)


def _reduce(choose: np.ufunc, places: IntArray, arguments: list[tuple[Span, ...]]) -> IntArray:
    """Return the last or first place of each argument's sentences, in each order."""
    rows = [span.sentence for spans in arguments for span in spans]
    firsts = [0, *accumulate(map(len, arguments[:-1]))]
    return choose.reduceat(places[:, rows], firsts, axis=1)
