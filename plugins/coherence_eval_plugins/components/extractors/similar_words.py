"""The `similar-words` extractor."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

import numpy as np
from pydantic import Field

from coherence_eval import Document, Entity, Extractor, Mention
from coherence_eval_plugins.components.extractors.stems import BY_STEM
from coherence_eval_plugins.support.spelling import stem
from coherence_eval_plugins.support.word_vectors import ranks, word_vectors

_STEMS_AT_ONCE = 256


class SimilarWords(Extractor):
    """Words grouped by their stem and then by their meaning, as car and automobile are.

    Names are grouped by their stem alone, since Monday is much like Tuesday but is another day.
    """

    name = "similar-words"
    needs = frozenset({"tags"})
    made_for = "en"

    words: Literal["nouns", "content"] = Field(
        default="nouns",
        description="'nouns' takes the words that the extractor `nouns` does; 'content' also takes "
        "verbs, adjectives and adverbs, as `stemmed-pos` does.",
    )
    threshold: float = Field(
        default=0.7,
        gt=0,
        le=1,
        description="The least cosine between the vectors of a word and of the one that its entity "
        "is named after. A lower value merges more.",
    )
    min_frequency: int = Field(default=1, ge=1, description="The fewest mentions of an entity.")

    def versions(self) -> dict[str, str]:
        return BY_STEM[self.words].versions()

    def extract(self, document: Document) -> list[Entity]:
        stems, sentences = BY_STEM[self.words].extract(document), document.sentences
        words: set[str] = set()
        for _, mentions in stems:
            if not any((sentences[m.sentence].tags or ())[m.head] == "PROPN" for m in mentions):
                words.update([sentences[m.sentence].words[m.head] for m in mentions])
        leaders = _leaders(frozenset(words), self.threshold)
        merged: dict[str, list[Mention]] = {}
        for name, mentions in stems:
            merged.setdefault(leaders.get(name, name), []).extend(mentions)
        fewest = self.min_frequency
        return [
            Entity(name, tuple(sorted(own))) for name, own in merged.items() if len(own) >= fewest
        ]


@lru_cache(maxsize=64)
def _leaders(words: frozenset[str], threshold: float) -> Mapping[str, str]:
    """Return the stem that each merged stem joins.

    The commonest in English goes first. A stem joins the leader that is most like it, or else
    becomes one. Likeness to a follower counts for nothing, so entities cannot grow link by link.
    """
    commonest: dict[str, str] = {}
    for _, word in sorted(zip(ranks(words), words, strict=True)):
        commonest.setdefault(stem(word), word)
    vectors = word_vectors(commonest.values())
    # With only the words that have a vector, the work has a bound however long the text is.
    known = vectors.any(axis=1)
    stems, vectors = np.array(list(commonest), dtype=object)[known], vectors[known]
    leads = np.zeros(len(stems), dtype=np.float32)
    joined = {}
    for start in range(0, len(stems), _STEMS_AT_ONCE):
        end = start + _STEMS_AT_ONCE
        for number, cosines in enumerate(vectors[start:end] @ vectors[:end].T, start):
            to_leaders = cosines * leads[:end]
            nearest = to_leaders.argmax()
            if to_leaders[nearest] >= threshold:
                joined[stems[number]] = stems[nearest]
            else:
                leads[number] = 1
    return joined
