"""Comparisons of a sentence with those before it, which no head could draw from its own states."""

import numpy as np

from coherence_eval import IntArray
from coherence_eval_plugins.engines.probe.network import Floats, Network
from coherence_eval_plugins.engines.probe.reading import REFERRING, Tokens

REACH = 12
"""How many sentences back a sentence is compared."""

_OPENING = 3
# The tokenizer numbers its tokens from the commonest, so a number tells how much a token says.
_EMPTY_BELOW, _FULL_FROM = 400, 3000


def wording(network: Network, sentences: list[Tokens]) -> tuple[Floats, IntArray]:
    """Return each sentence's cues, and the earlier sentence that it is most like, or -1."""
    cues, nearest = np.zeros((len(sentences), 15), np.float32), np.full(len(sentences), -1)
    recent: list[tuple[Floats, Floats]] = []
    known: set[int] = set()
    last_seen: dict[tuple[int, ...], int] = {}
    for row, (ids, pools) in enumerate(sentences):
        vectors = network.meanings(ids)
        content = np.interp(np.log1p(ids), np.log([_EMPTY_BELOW, _FULL_FROM]), [0.02, 1])
        weights, tokens = (content / content.sum()).astype(np.float32), ids.tolist()
        triples = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
        cues[row, :5] = (
            row == 0,
            1 / (row + 1),
            np.log(len(ids)),
            content.mean(),
            1 - len(set(triples)) / len(triples) if triples else 0,
        )
        if recent:
            likeness = [vectors @ earlier.T for earlier, _ in recent]
            matches = np.array([each.max(axis=1) for each in likeness])
            covered = matches @ weights
            covers = np.array([a.max(0) @ b for a, (_, b) in zip(likeness, recent, strict=True)])
            mutual, is_new = (
                (covered + covers) / 2,
                np.array([each not in known for each in tokens]),
            )
            copied = [last_seen[each] for each in triples if each in last_seen]
            cues[row, 5:] = (
                covered[-1],
                covered.max(),
                covers.max(),
                mutual.max(),
                max(mutual.max() - 0.5, 0),
                matches.max(axis=0) @ weights,
                is_new @ weights,
                np.log1p((is_new * content)[1:] @ pools[REFERRING, 1:]),
                np.log1p((~is_new * content) @ pools[REFERRING]),
                len(copied) / max(len(triples), 4),
            )
            is_copy = 2 * len(copied) > len(triples) and mutual.max() < 0.9
            nearest[row] = np.median(copied) if is_copy else row - len(recent) + mutual.argmax()
        recent = [*recent[1 - REACH :], (vectors, weights)]
        known.update(tokens)
        last_seen.update(dict.fromkeys(triples, row))
    return cues, nearest


def subjects(topics: Floats) -> Floats:
    """Compare each sentence's topic vectors, [sentences, views, width], with the earlier ones'."""
    topics = _unit(topics)
    cues = np.zeros((*topics.shape[:2], 6), np.float32)
    for row in range(1, len(topics)):
        own, earlier = topics[row], topics[max(row - REACH, 0) : row]
        cosines, latest = (earlier * own).sum(axis=2), _unit(own + earlier[-1])
        cues[row] = np.column_stack(
            [
                cosines[-1],
                cosines.max(axis=0),
                cosines[-2:].mean(axis=0),
                (_unit(earlier.sum(axis=0)) * own).sum(axis=1),
                (_unit(earlier[:_OPENING].sum(axis=0)) * own).sum(axis=1),
                (_unit(earlier[:-1].sum(axis=0)) * latest).sum(axis=1),
            ]
        )
    return cues.reshape(len(topics), -1)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
