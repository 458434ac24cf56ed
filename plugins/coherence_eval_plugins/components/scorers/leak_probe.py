"""The `leak-probe` scorer."""

import numpy as np

from coherence_eval import Document, FloatArray, IntArray, Scorer


class LeakProbe(Scorer):
    """Shows how far retained relations give the order away. It reads no word and learns nothing.

    It counts the neighbouring sentences a, b for which some relation's Arg1 ends in a and its
    Arg2 starts in b.
    """

    name = "leak-probe"
    needs = frozenset({"relations"})

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        places = np.argsort(orders, axis=1)
        linked = np.zeros(orders.shape, dtype=bool)
        for relation in document.relations or ():
            if relation.crosses_sentences:
                # Ends and starts are those of the order being scored, not of the stored one.
                end = places[:, [span.sentence for span in relation.arg1]].max(axis=1)
                start = places[:, [span.sentence for span in relation.arg2]].min(axis=1)
                hits = np.flatnonzero(start == end + 1)
                linked[hits, end[hits]] = True
        return np.asarray(linked.sum(axis=1), dtype=np.float64)
