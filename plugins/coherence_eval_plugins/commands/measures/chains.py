"""The CoNLL score of coreference: the mean F1 of MUC, B-cubed and CEAF-e.

As in the CorefUD shared tasks, a mention is found if its head is, and chains of one are left out.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set

import numpy as np

from coherence_eval import Chain, Document, FloatArray, Sentence
from coherence_eval_plugins.commands.measures.measure import Measure
from coherence_eval_plugins.engines.annotating.notes import notes_on
from coherence_eval_plugins.engines.coreference.baseline import by_rules
from coherence_eval_plugins.support.heads import head_of
from coherence_eval_plugins.support.spacy_models import DEFAULT_MODEL, analyse

Clusters = Sequence[Set[Hashable]]
Place = tuple[int, int, int]

_METRICS = ("MUC", "B-cubed", "CEAF-e")


def compare(gold: Sequence[Document], parsed: Sequence[Document]) -> list[Measure]:
    """The heads of both sides come from the corpus's dependencies, or else from spaCy's."""
    own, ruled = [], []
    for right, found in zip(gold, parsed, strict=True):
        trees = right.sentences
        if "dependencies" not in right.layers:
            trees = tuple(analyse(trees, DEFAULT_MODEL))
        own.append(matched(right.chains or (), found.chains or (), trees))
        rules = by_rules(notes_on([right], DEFAULT_MODEL)[0])
        ruled.append(matched(right.chains or (), rules, trees))
    count, scores = sum(len(each) for key, _ in own for each in key), f1_scores(own)
    return [
        *(Measure(f"{name} F1", f1, count) for name, f1 in zip(_METRICS, scores, strict=True)),
        Measure("CoNLL F1", sum(scores) / 3, count),
        Measure("CoNLL F1, by heads and nearest pronouns", sum(f1_scores(ruled)) / 3, count),
    ]


def matched(
    gold: Sequence[Chain], found: Sequence[Chain], trees: Sequence[Sentence]
) -> tuple[Clusters, Clusters]:
    """Return both sides' chains, with each mention that was found under the right one's place."""
    key, response = (
        [own for chain in side if len(own := {m[:3] for m in chain.mentions}) > 1]
        for side in (gold, found)
    )
    rivals: dict[tuple[int, int], tuple[list[Place], list[Place]]] = defaultdict(lambda: ([], []))
    for side, chains in enumerate((key, response)):
        for row, start, end in set().union(*chains):
            head = head_of(start, end, trees[row].heads or (), trees[row].labels or ())
            rivals[row, head][side].append((row, start, end))
    names = dict(pair for both in rivals.values() for pair in _closest_first(*both))
    return key, [{names.get(each, ("wrong", each)) for each in own} for own in response]


def _closest_first(right: list[Place], found: list[Place]) -> Iterator[tuple[Place, Place]]:
    """Pair off mentions that share a head, as "Ann" and "Ann and Ben" do."""
    misses = sorted((abs(a[1] - b[1]) + abs(a[2] - b[2]), a, b) for a in right for b in found)
    for _, a, b in misses:
        if a in right and b in found:
            right.remove(a)
            found.remove(b)
            yield b, a


def f1_scores(documents: Sequence[tuple[Clusters, Clusters]]) -> list[float]:
    """Return the F1 of each metric. Counts are summed over the documents, then divided."""
    counts = sum((_counts(*each) for each in documents), np.zeros((3, 2, 2)))
    recall, precision = (counts[..., 0] / np.maximum(counts[..., 1], 1)).T
    return list(map(float, 2 * recall * precision / np.maximum(recall + precision, 1e-12)))


def _counts(key: Clusters, response: Clusters) -> FloatArray:
    """For each metric, return what recall and precision divide, and by what."""
    from scipy.optimize import linear_sum_assignment

    shared = np.array([len(a & b) for a in key for b in response]).reshape(len(key), len(response))
    sizes = [np.array(list(map(len, side))) for side in (key, response)]
    alike = 2 * shared / np.add.outer(*sizes)
    best = alike[linear_sum_assignment(alike, maximize=True)].sum()
    sides = [
        [
            (overlap.sum() - np.count_nonzero(overlap), (own - 1).sum()),
            (((overlap**2).sum(axis=1) / own).sum(), own.sum()),
            (best, len(own)),
        ]
        for overlap, own in zip((shared, shared.T), sizes, strict=True)
    ]
    return np.array(sides, float).swapaxes(0, 1)
