"""Spellings that count as the same."""

from collections.abc import Callable
from functools import cache, lru_cache

_STRAIGHT_QUOTES = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"")  # noqa: RUF001


def plain(text: str) -> str:
    """Return the text with straight quotes. Every character keeps its place."""
    return text if text.isascii() else text.translate(_STRAIGHT_QUOTES)


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=200_000)(PorterStemmer().stem)


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    return _porter()(plain(word).lower())
