"""Coreference by two rules, which a resolver has to beat."""

from collections.abc import Sequence

from coherence_eval import Chain, Mention
from coherence_eval_plugins.engines.annotating.notes import Notes
from coherence_eval_plugins.engines.coreference.phrases import KINDS, PERSONAL, is_plural, phrases
from coherence_eval_plugins.support.spelling import stem

_SPEAKERS, _THIRD = PERSONAL[:3], PERSONAL[3:]
_NOUNS = frozenset(KINDS[KINDS.index("several") :]) - {"name part"}


def by_rules(text: Sequence[Notes]) -> tuple[Chain, ...]:
    """Join the phrases of one head, and each pronoun to the nearest phrase that agrees with it."""
    chains: dict[str, list[Mention]] = {}
    nearest: dict[str, str] = {}
    for row, tree in enumerate(each.tree for each in text):
        for phrase in phrases(tree):
            kind = key = phrase.kind
            if kind in _THIRD:
                key = nearest.setdefault(kind, kind)
            elif kind in _NOUNS:
                key = f"{stem(tree.words[phrase.head])} {kind == 'several'}"
                singular = ("he", "she") if kind == "name" else ("it",)
                nearest |= dict.fromkeys(("they",) if is_plural(tree, phrase) else singular, key)
            elif kind not in _SPEAKERS:
                continue
            chains.setdefault(key, []).append(Mention(row, phrase.start, phrase.end, -1))
    return tuple(Chain(key, tuple(own)) for key, own in chains.items())
