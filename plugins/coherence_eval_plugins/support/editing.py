"""Replacing words of a sentence."""

from collections.abc import Sequence

from coherence_eval import Document, Sentence, Span


def excerpt(sentence: Sentence, start: int, end: int | None = None) -> Sentence:
    return Sentence(sentence.words[start:end], spaces=_spaces(sentence)[start:end])


def with_words(document: Document, span: Span, new: Sentence) -> Sequence[Sentence]:
    """Return the document's sentences with `new` in the place of `span`."""
    row, start, end = span
    old, words = document.sentences[row], new.words
    if not any(map(str.isalnum, "".join(old.words[:start]))) and old.words[start][0].isupper():
        words = (words[0][0].upper() + words[0][1:], *words[1:])
    edited = Sentence(
        old.words[:start] + words + old.words[end:],
        spaces=_spaces(old)[:start] + _spaces(new)[:-1] + _spaces(old)[end - 1 :],
    )
    return (*document.sentences[:row], edited, *document.sentences[row + 1 :])


def _spaces(sentence: Sentence) -> tuple[bool, ...]:
    return sentence.spaces or (True,) * len(sentence.words)
