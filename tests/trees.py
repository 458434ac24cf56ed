"""Documents with made-up clauses and rhetorical trees."""

import random

from coherence_eval import Mark, Span
from coherence_eval_plugins.support.layers import CLAUSES, RST
from tests.builders import random_document

_RELATIONS = ["causal-cause", "elaboration-additional", "joint-list_m", "same-unit_m"]


def random_tree(seed, most_sentences=9):
    """Return a document whose clauses, of up to three words, mostly depend on one just before."""
    rng, document = random.Random(seed), random_document(seed, most_sentences)
    clauses = [
        Span(row, start, min(start + 3, len(sentence.words)))
        for row, sentence in enumerate(document.sentences)
        for start in range(0, len(sentence.words), 3)
    ]
    links = [
        Mark(rng.choice(_RELATIONS), (clause, rng.choice(clauses[:number][-3:])))
        for number, clause in enumerate(clauses)
        if number and rng.random() < 0.9
    ]
    marks = [Mark("clause", (each,)) for each in clauses]
    return document.with_layer(CLAUSES, marks).with_layer(RST, links)
