"""The `grammatical` role scheme."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from coherence_eval import Document, Mention, RoleScheme

_SUBJECT, _OBJECT, _OTHER = _RANKED = frozenset("S"), frozenset("O"), frozenset("X")

# Universal Dependencies labels, then those of spaCy's English models. A label that is not
# here, such as nsubj:outer, is looked up without its subtype.
_ROLES = {
    **dict.fromkeys(("nsubj", "csubj"), _SUBJECT),
    **dict.fromkeys(("obj", "iobj", "nsubj:pass", "csubj:pass"), _OBJECT),
    **dict.fromkeys(("dobj", "dative", "nsubjpass", "csubjpass"), _OBJECT),
}


class Grammatical(RoleScheme):
    """S for subjects, O for objects and passive subjects, else X. The highest wins in a cell."""

    name = "grammatical"
    needs = frozenset({"dependencies"})
    suits_grids = True
    defined_terms: ClassVar[Mapping[str, str]] = {
        "S": "the entity is a subject of the sentence",
        "O": "the entity is an object, or the subject of a passive",
        "X": "the entity is in the sentence, but is neither subject nor object",
    }

    def assign(self, document: Document, mentions: Sequence[Mention]) -> list[frozenset[str]]:
        labels = [sentence.labels or () for sentence in document.sentences]
        return [_role(labels[mention.sentence][mention.head]) for mention in mentions]

    def merge(self, first: frozenset[str], second: frozenset[str]) -> frozenset[str]:
        return min(first, second, key=_RANKED.index)


def _role(label: str) -> frozenset[str]:
    return _ROLES.get(label) or _ROLES.get(label.partition(":")[0], _OTHER)
