"""Warning where a component is made for another language than the text's."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from coherence_eval.base.log import Log, absorb
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component

# Frequent in English, and rare as words of other languages.
_ENGLISH_WORDS = frozenset(
    "the and of to that it you with this for are be not they he she we have from at by or".split()
    + "who his been were their which would after through".split()
)
_ENGLISH_SHARE = 0.03
_FEWEST_WORDS, _MOST_WORDS = 40, 400


def warn_of_languages(
    components: Iterable[Component], documents: Sequence[Document], log: Log
) -> None:
    names_for: dict[str, set[str]] = {}
    for component in components:
        if component.made_for:
            names_for.setdefault(component.made_for, set()).add(component.name)
    for language, names in names_for.items():
        foreign = [document for document in documents if _is_not_in(language, document)]
        if foreign:
            first = foreign[0].id
            which = f"{len(foreign):,} of {len(documents):,} documents, such as {first}, seem"
            log.warn(
                f"{which if len(documents) > 1 else f'the text {first} seems'} to be in another "
                f"language than {'English' if language == 'en' else language}, which these "
                f"components are made for: {', '.join(sorted(names))}"
            )


class LanguageWatch:
    """Warns of the first foreign document of a stream."""

    def __init__(self, components: Sequence[Component], log: Log) -> None:
        self._components, self._log, self._found = components, log, Log(quiet=True)

    def see(self, document: Document) -> Document:
        if not self._found.warnings:
            warn_of_languages(self._components, [document], self._found)
            absorb(self._log, self._found)
        return document


def _is_not_in(language: str, document: Document) -> bool:
    if document.grid:
        return False
    if document.language:
        return re.split("[-_]", document.language.lower())[0] != language
    every_word = chain.from_iterable(sentence.words for sentence in document.sentences)
    words = list(islice(every_word, _MOST_WORDS))
    if language != "en" or len(words) < _FEWEST_WORDS:
        return False
    return sum(word.lower() in _ENGLISH_WORDS for word in words) < _ENGLISH_SHARE * len(words)
