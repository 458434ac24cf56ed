"""An order of a document as a graph, whose nodes are its clauses."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from coherence_eval import Document, IntArray, Sentence
from coherence_eval_plugins.engines.tree_network.clauses import TRAITS, Clauses, clauses_of
from coherence_eval_plugins.engines.tree_network.links import relation_class
from coherence_eval_plugins.support.layers import MULTINUCLEAR, RST
from coherence_eval_plugins.support.word_vectors import Floats

Family = Literal["tree", "stems", "chains", "neighbours"]
FAMILIES: tuple[Family, ...] = ("tree", "stems", "chains", "neighbours")
_TREE, _STEMS, _CHAINS, _NEIGHBOURS = range(len(FAMILIES))

_STEPS = np.array([-7, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9])
DISTANCES = 2 * (len(_STEPS) + 1)
"""The classes of the distance in sentences, each for an edge that leads back or forward."""

NODE_FEATURES = TRAITS + 2
COSINES = 2

_BLANK = Document("blank", (Sentence((".",)),))
"""It stands in for a text with no sentence, so that every graph has a node."""

_Edge = tuple[int, int, int, str]
"""Its two nodes, its family's number and its kind."""


@dataclass(frozen=True, kw_only=True)
class Architecture:
    edges: tuple[Family, ...]
    similarity: bool
    vector_size: int
    hidden: int
    rounds: int
    dropout: float
    device: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph:
    """Clauses are numbered as they stand in this order, and edges are sorted.

    Edge `i` leads from `ends[i, 0]` to `ends[i, 1]`, and is of the kind `kinds[kind_of[i]]`. Its
    `cosines` are those of its two clauses and of their sentences.
    """

    openers: NDArray[np.int16]
    features: NDArray[np.float16]
    ends: NDArray[np.int32]
    families: NDArray[np.int8]
    distances: NDArray[np.int8]
    cosines: NDArray[np.float16]
    kind_of: NDArray[np.int16]
    kinds: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Graphs:
    """A document's graph in each of its `orders`."""

    architecture: Architecture
    orders: Sequence[Graph]


def graphs_of(document: Document, orders: IntArray, architecture: Architecture) -> Graphs:
    clauses = clauses_of(document)
    return Graphs(
        architecture, [_graph(document, clauses, own, architecture) for own in orders.tolist()]
    )


def _graph(
    document: Document, stored: Sequence[Clauses], order: list[int], shape: Architecture
) -> Graph:
    sentences = [stored[each] for each in order] or clauses_of(_BLANK)
    sizes = [len(each.starts) for each in sentences]
    firsts = dict(zip(order, accumulate(sizes, initial=0), strict=False))

    def node(sentence: int, word: int) -> int:
        return firsts[sentence] + bisect_right(stored[sentence].starts, word) - 1

    edges: list[_Edge] = []
    if "tree" in shape.edges:
        for relation, (clause, head) in document.layer(RST.name) or ():
            kind = relation_class(relation) + MULTINUCLEAR * relation.endswith(MULTINUCLEAR)
            edges.append((node(*clause[:2]), node(*head[:2]), _TREE, f"tree {kind}"))
    if "stems" in shape.edges:
        edges += _repeated_stems(sentences)
    if "chains" in shape.edges:
        for chain in document.chains or ():
            nodes = {node(each.sentence, max(each.start, each.head)) for each in chain.mentions}
            edges += ((b, a, _CHAINS, "chain") for a, b in pairwise(sorted(nodes)))
    if "neighbours" in shape.edges:
        edges += ((each, each - 1, _NEIGHBOURS, "next") for each in range(1, sum(sizes)))
    edges.sort()

    rows = np.arange(len(sizes)).repeat(sizes)
    ends = np.array([edge[:2] for edge in edges], dtype=np.int32).reshape(-1, 2)
    sources, targets = ends.T
    steps = _STEPS.searchsorted(rows[sources] - rows[targets], side="right")
    kinds: dict[str, int] = {}
    kind_of = [kinds.setdefault(edge[3], len(kinds)) for edge in edges]
    vectors = np.concatenate([each.vectors for each in sentences])
    cosines = np.zeros((len(edges), COSINES), dtype=np.float16)
    if shape.similarity:
        cosines[:, 0] = _cosines(vectors, sources, targets)
        of_sentences = np.add.reduceat(vectors, rows.searchsorted(np.arange(len(sizes))))
        cosines[:, 1] = _cosines(of_sentences, rows[sources], rows[targets])
        cosines[rows[sources] == rows[targets], 1] = 0
    traits = np.concatenate([each.traits for each in sentences])
    meanings = _unit(vectors)[:, : shape.vector_size]
    return Graph(
        openers=np.concatenate([each.openers for each in sentences]).astype(np.int16),
        features=np.column_stack([traits, rows == 0, rows == rows[-1], meanings]).astype("f2"),
        ends=ends,
        families=np.array([edge[2] for edge in edges], dtype=np.int8),
        distances=(2 * steps + (sources < targets)).astype(np.int8),
        cosines=cosines,
        kind_of=np.array(kind_of, dtype=np.int16),
        kinds=tuple(kinds),
    )


def _repeated_stems(sentences: Sequence[Clauses]) -> Iterable[_Edge]:
    """Yield an edge from each content word's clause to the last one that had its stem."""
    last: dict[str, int] = {}
    for number, stems in enumerate(own for each in sentences for own in each.stems):
        for name, kind in stems:
            if name in last:
                yield number, last[name], _STEMS, kind
            last[name] = number


def _cosines(vectors: Floats, first: NDArray[np.integer], second: NDArray[np.integer]) -> Floats:
    """Leave out the text's own direction, since all of its parts share that."""
    units = _unit(vectors)
    units = _unit(units - units.mean(axis=0))
    cosines: Floats = np.einsum("ij,ij->i", units[first], units[second])
    return cosines


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-3)
    return units
