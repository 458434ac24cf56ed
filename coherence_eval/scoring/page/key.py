"""The key to a page: what its terms mean, for those that it uses and no others."""

from collections.abc import Iterator

from coherence_eval.data.text_score import tracks_entities
from coherence_eval.scoring.page.view import REACH, TextView

# The senses of the Penn Discourse Treebank, by their first level.
RELATIONS = {
    "Comparison": ("contrast", "One sentence differs from the other, or holds in spite of it."),
    "Contingency": ("cause", "One sentence gives a cause, result or condition of the other."),
    "Expansion": ("addition", "The sentence adds to the one before, or gives a detail of it."),
    "Temporal": ("time", "The sentences tell of events that are related in time."),
    "EntRel": ("same subject", "The sentences seem to be linked only by what they are about."),
    "Hypophora": ("answer", "The sentence answers a question that the one before asks."),
    "NoRel": ("none found", "The model found no relation, though a reader may see one."),
}


def relation_name(sense: str | None) -> str:
    first_level = (sense or "").partition(".")[0]
    return RELATIONS[first_level][0] if first_level in RELATIONS else first_level


class Key:
    """It takes note of each text as that passes."""

    def __init__(self) -> None:
        self.uses: set[str] = set()
        self.models: dict[str, None] = {}
        self.aspects: dict[str, None] = {}
        self.terms: dict[str, str] = {}
        self.reach = REACH
        self._kinds: dict[str, None] = {}
        self._relations: set[str] = set()

    def note(self, view: TextView) -> None:
        text, links = view.text, view.text.links or ()
        self.models[text.model] = None
        self.terms |= text._terms
        self.aspects |= dict.fromkeys(text.aspects)
        self._kinds |= dict.fromkeys(each.kind for each in text.findings)
        self._relations |= {relation_name(link.relation) for link in links if link.relation}
        found = {
            "percentile": text.percentile is not None,
            "findings": view.names_faults,
            "weakest steps": view.places and not view.names_faults,
            "strip": view.has_strip,
            "parts": text.parts,
            "unread": any(not block.sentences for block in view.blocks),
            "links": links,
            "follows": any(link.follows is not None for link in links),
            "repeats": tracks_entities(text),
            "relations": any(link.relation for link in links),
        }
        self.uses |= {name for name, is_used in found.items() if is_used}

    def kinds(self) -> Iterator[tuple[str, str]]:
        return ((kind, self.terms[kind]) for kind in self._kinds if kind in self.terms)

    def relations(self) -> Iterator[tuple[str, str]]:
        return (each for each in RELATIONS.values() if each[0] in self._relations)
