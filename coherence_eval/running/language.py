"""Warning where a component is made for another language than the text's."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from coherence_eval.base.log import Log
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component

# Frequent in English, and rare as words of other languages.
_ENGLISH_WORDS = frozenset(
    "the and of to that it you with this for are be not they he she we have from at by or".split()
    + "who his been were their which would after through".split()
)
_LATIN, _OTHER_SCRIPT = re.compile("[A-Za-z]"), re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]")
_ENGLISH_SHARE = 0.03
_FEWEST_WORDS, _MOST_WORDS = 40, 400


def warn_of_languages(
    components: Iterable[Component], documents: Sequence[Document], log: Log
) -> None:
    for language, names in _names_by_language(components).items():
        foreign = [document for document in documents if _is_not_in(language, document)]
        if foreign:
            first = foreign[0].id
            which = f"{len(foreign):,} of {len(documents):,} documents, such as {first}, seem"
            subject = which if len(documents) > 1 else f"the text {first} seems"
            log.warn(_warning(subject, language, names))


class LanguageWatch:
    """Warns of the first foreign document of a stream."""

    def __init__(self, components: Sequence[Component], log: Log) -> None:
        self._names, self._log, self._has_warned = _names_by_language(components), log, False

    def see(self, document: Document) -> Document:
        if not self._has_warned:
            self.warnings(document)
        return document

    def warnings(self, document: Document) -> list[str]:
        """Return the warnings for this document's own row."""
        foreign = [each for each in self._names.items() if _is_not_in(each[0], document)]
        for each in () if self._has_warned else foreign:
            self._log.warn(_warning(f"the text {document.id} seems", *each))
        self._has_warned |= bool(foreign)
        return [_warning("the text seems", *each) for each in foreign]


def _names_by_language(components: Iterable[Component]) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for component in components:
        if component.made_for:
            names.setdefault(component.made_for, set()).add(component.name)
    return names


def _warning(subject: str, language: str, names: set[str]) -> str:
    return (
        f"{subject} to be in another language than {'English' if language == 'en' else language}, "
        f"which these components are made for: {', '.join(sorted(names))}"
    )


def _is_not_in(language: str, document: Document) -> bool:
    if document.grid:
        return False
    if document.language:
        return re.split("[-_]", document.language.lower())[0] != language
    every_word = chain.from_iterable(sentence.words for sentence in document.sentences)
    words = list(islice(every_word, _MOST_WORDS))
    if language != "en":
        return False
    start = "".join(words)[: 5 * _MOST_WORDS]
    if len(_OTHER_SCRIPT.findall(start)) > len(_LATIN.findall(start)):
        return True
    if len(words) < _FEWEST_WORDS:
        return False
    return sum(word.lower() in _ENGLISH_WORDS for word in words) < _ENGLISH_SHARE * len(words)
