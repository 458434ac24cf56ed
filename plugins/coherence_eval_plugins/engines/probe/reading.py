"""What the base model makes of each sentence: its states and attention, pooled over tokens."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coherence_eval import IntArray
from coherence_eval_plugins.engines.neural.spacing import tidy
from coherence_eval_plugins.engines.probe.graph import Floats
from coherence_eval_plugins.engines.probe.network import STEP, Memory, Network

POOLS = ("all", "joints", "last", "referring")
"""The tokens that are averaged. Joints open a sentence or follow a connective within it."""

REFERRING = POOLS.index("referring")

# No word of prose comes near this. An encoded file or a hash would cost a token for every letter.
_LONG_RUN = re.compile(r"(\S{100})\S+")
_JOINT_TOKENS = 4
_CONNECTIVE = re.compile(
    r"\b(?:but|yet|so|because|since|although|though|whereas|unless|despite|however|therefore|thus|"
    r"instead|otherwise|nevertheless|consequently|for example|for instance|other hand)\b"
)
_REFERRING = re.compile(
    r"\b(?:(?i:he|him|his|she|her|it|its|they|them|their|th[ie]se?|those|that|such|both|latter|"
    r"former|other)\b|[A-Z][a-z]+)"
)
_ENDS = re.compile(r"[.!?…][\"')\]]*$")


class Tokens(NamedTuple):
    """A sentence's tokens, and each one's weight in each pool."""

    ids: IntArray
    pools: NDArray[np.bool_]


def tokenised(network: Network, sentences: Sequence[str]) -> list[Tokens]:
    """Join the sentences by what they are alone, so that no markup or layout bears on a score."""
    found, gap = [], ""
    for sentence in sentences:
        words = " ".join(sentence.encode(errors="replace").decode().split())
        words = _LONG_RUN.sub(r"\1", tidy(words))
        ends = bool(_ENDS.search(words))
        text = gap + words + ("" if ends else "\n")  # A heading or a greeting ends its line.
        encoding = network.tokenizer.encode(text, add_special_tokens=False)
        found.append(Tokens(np.array(encoding.ids), _pools(text, np.array(encoding.offsets))))
        gap = " " * ends
    return found


def _pools(text: str, offsets: IntArray) -> NDArray[np.bool_]:
    pools = np.zeros((len(POOLS), len(offsets)), bool)
    everything, joints, last, referring = pools
    everything[:], joints[:_JOINT_TOKENS], last[-1] = True, True, True
    for found in _CONNECTIVE.finditer(text):
        first = np.searchsorted(offsets[:, 1], found.end())
        joints[first : first + _JOINT_TOKENS] = True
    for found in _REFERRING.finditer(text):
        referring[np.searchsorted(offsets[:, 1], found.start(), "right")] = True
    referring[0] |= not referring.any()
    return pools


def read(
    network: Network, sentences: Sequence[Tokens], after: Memory | None = None
) -> Iterator[tuple[Floats, Memory]]:
    """Yield rows of [pools, states and attention] as sentences end, and the memory so far.

    No step's bounds depend on another text, so a text gets the same numbers in any company.
    """
    memory = after or network.opening
    sizes = [len(each.ids) for each in sentences]
    ids = np.concatenate([each.ids for each in sentences])
    weights = np.hstack([each.pools / each.pools.sum(1, keepdims=True) for each in sentences])
    owners = np.repeat(np.arange(len(sentences)), sizes)
    first, unfinished = memory.sentences[-1] + 1, None
    for start in range(0, len(ids), STEP):
        own = slice(start, start + STEP)
        states, attention, memory = network.step(ids[own], owners[own] + first, memory)
        present = owners[own] == np.unique(owners[own])[:, None]
        pooling = (present[:, None] * weights[:, own]).astype(np.float32)
        rows = pooling @ np.hstack([states, attention])
        if unfinished is not None:
            rows[0] += unfinished
        goes_on = own.stop < len(ids) and owners[own.stop] == owners[own.stop - 1]
        unfinished = rows[-1] if goes_on else None
        yield rows[: len(rows) - goes_on], memory
