"""Guessing the sentences of a text that has no punctuation between them."""

import re

_FEWEST_WORDS, _SHORTEST_SENTENCE = 100, 12
_SUBJECT = r"(?:i|you|he|she|it|we|they|there|this)\b"
_LINK = r"(?:also|and|but|for example|however|or|so|then)"
_NEW_CLAUSE = re.compile(
    rf"(?<=[,;]) (?={_SUBJECT})| (?={_LINK} {_SUBJECT}|but |for example |however )", re.IGNORECASE
)


def guessed_sentences(text: str) -> list[str]:
    """Cut a long run-on before its main clauses. A text that may be one sentence stays whole."""
    pieces, start = [], 0
    for found in _NEW_CLAUSE.finditer(text) if text.count(" ") >= _FEWEST_WORDS else ():
        if text.count(" ", start, found.start()) >= _SHORTEST_SENTENCE:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]] if len(pieces) > 1 else [text]
