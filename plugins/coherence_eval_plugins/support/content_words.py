"""A sentence's content words, found without a tagger."""

from functools import lru_cache

from coherence_eval_plugins.support.spelling import plain, stem


@lru_cache(maxsize=100_000)
def content_stems(words: tuple[str, ...]) -> frozenset[str]:
    """Return the stems of the words that are neither punctuation nor English stop words."""
    from spacy.lang.en.stop_words import STOP_WORDS

    content = (word for word in words if any(map(str.isalnum, word)))
    return frozenset(stem(word) for word in content if plain(word).lower() not in STOP_WORDS)
