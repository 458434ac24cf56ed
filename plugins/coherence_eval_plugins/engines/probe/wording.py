"""How much of each sentence's wording is new, and how much was said before."""

import numpy as np

from coherence_eval import IntArray
from coherence_eval_plugins.engines.probe.network import Network
from coherence_eval_plugins.engines.probe.reading import REFERRING, Tokens
from coherence_eval_plugins.engines.probe.subjects import REACH, Floats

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
