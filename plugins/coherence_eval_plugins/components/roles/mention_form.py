"""The `mention-form` role scheme."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from coherence_eval import Document, Mention, RoleScheme, Sentence

_RANKED = tuple(frozenset({each}) for each in ("full", "indef", "bare", "name", "def", "pron"))
_FULL, _INDEFINITE, _BARE, _NAME, _DEFINITE, _PRONOUN = _RANKED
_ARTICLES = {
    **dict.fromkeys(("a", "an", "some", "another"), _INDEFINITE),
    **dict.fromkeys(("the", "this", "that", "these", "those"), _DEFINITE),
    **dict.fromkeys(("my", "your", "his", "her", "its", "our", "their"), _DEFINITE),
}
_LONGEST_PHRASE = 5


class MentionForm(RoleScheme):
    """How a mention is worded, which tells whether the writer takes its entity to be known.

    "A mill" brings an entity in, and "the mill" or "it" takes it up. Where a cell has several
    forms, the one that best brings an entity in wins.
    """

    name = "mention-form"
    needs = frozenset({"tags", "dependencies"})
    made_for = "en"
    defined_terms: ClassVar[Mapping[str, str]] = {
        "full": "the entity is given by a name of several words",
        "indef": "the entity is given with an indefinite article, as in 'a mill'",
        "bare": "the entity is given with no article",
        "name": "the entity is given by a name of one word",
        "def": "the entity is given as known, as in 'the mill' or 'her mill'",
        "pron": "the entity is given by a pronoun",
    }

    def assign(self, document: Document, mentions: Sequence[Mention]) -> list[frozenset[str]]:
        return [_form(document.sentences[each.sentence], each.head) for each in mentions]

    def merge(self, first: frozenset[str], second: frozenset[str]) -> frozenset[str]:
        return min(first, second, key=_RANKED.index)


def _form(sentence: Sentence, head: int) -> frozenset[str]:
    tags, heads = sentence.tags or (), sentence.heads or ()
    if tags[head] == "PRON":
        return _PRONOUN
    if tags[head] == "PROPN":
        return _FULL if tags[max(0, head - 1) : head + 2].count("PROPN") > 1 else _NAME
    for word in range(max(0, head - _LONGEST_PHRASE), head):
        if heads[word] == head and (form := _ARTICLES.get(sentence.words[word].lower())):
            return form
    return _BARE
