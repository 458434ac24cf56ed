"""What the network reads of a sentence's clauses. It is the same in every order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from coherence_eval import Document, IntArray, Sentence
from coherence_eval_plugins.support.layers import CLAUSES
from coherence_eval_plugins.support.spelling import stem
from coherence_eval_plugins.support.word_vectors import Floats, ranks, word_vectors

OPENERS = 200
"""A clause's first word has an embedding if it is among this many commonest words."""

TRAITS = 7

_KINDS = {"PROPN": "name", "NOUN": "noun", "VERB": "word", "ADJ": "word", "ADV": "word"}
_RANK_OF_HALF_WEIGHT = 200


@dataclass(frozen=True)
class Clauses:
    """Each of a sentence's clauses has a row. `stems` has its content words, each with its kind."""

    starts: tuple[int, ...]
    openers: IntArray
    traits: Floats
    vectors: Floats
    stems: tuple[tuple[tuple[str, str], ...], ...]


def clauses_of(document: Document) -> list[Clauses]:
    """Return those of each sentence. A sentence with no marks is one clause."""
    starts = [{0} for _ in document.sentences]
    for mark in document.layer(CLAUSES.name) or ():
        for sentence, start, _ in mark.spans:
            starts[sentence].add(start)
    return [
        _read(sentence, tuple(sorted(own)))
        for sentence, own in zip(document.sentences, starts, strict=True)
    ]


@lru_cache(maxsize=4096)
def _read(sentence: Sentence, starts: tuple[int, ...]) -> Clauses:
    words, tags = sentence.words, sentence.tags or ("X",) * len(sentence.words)
    pieces = [slice(*ends) for ends in pairwise((*starts, len(words)))]
    rarities = np.array(ranks(words), dtype=np.float32)[:, None]
    weighted = word_vectors(words) * rarities / (rarities + _RANK_OF_HALF_WEIGHT)
    stems = tuple(_stems(words[own], tags[own]) for own in pieces)
    traits = [
        (own.start == 0, own.stop == len(words), *_counts(words[own], tags[own])) for own in pieces
    ]
    return Clauses(
        starts=starts,
        openers=np.array([_opener(words[own]) for own in pieces]),
        traits=np.array(traits, dtype=np.float32),
        vectors=np.array([weighted[own].sum(axis=0) for own in pieces]),
        stems=stems,
    )


def _opener(words: Sequence[str]) -> int:
    first = next((word for word in words if any(map(str.isalnum, word))), "")
    return min(*ranks([first]), OPENERS)


def _stems(words: Sequence[str], tags: Sequence[str]) -> tuple[tuple[str, str], ...]:
    pairs = zip(words, tags, strict=True)
    return tuple({stem(word): _KINDS[tag] for word, tag in pairs if tag in _KINDS}.items())


def _counts(words: Sequence[str], tags: Sequence[str]) -> list[float]:
    counts = [len(words), *map(tags.count, ("PROPN", "NOUN", "PRON", "VERB"))]
    return [float(np.log1p(count)) for count in counts]
