"""The relation between two neighbouring sentences: what the parser asks of its weights."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from coherence_eval_plugins.engines.annotating.notes import Notes
from coherence_eval_plugins.support.senses import OWN_TYPES


class Cuts(NamedTuple):
    """The least `odds` of a relation, and the least `follows` that fills a gap in either way.

    Each was chosen on GDTB's dev split, and by cross-validation on the Accidents training texts.
    """

    odds: float = 1.1
    sense: float = 0.55
    entity_relation: float = 0.4


class Neighbours(NamedTuple):
    """The likeliest relation between two sentences, with its chance and that of there being none.

    `follows` is the chance that the second was written to follow the first, and `belief` is what
    the parser takes it to be. No relation between them has a `confidence` over the `ceiling`.
    """

    sense: str
    chance: float
    none: float
    follows: float
    belief: float
    confidence: float
    ceiling: float = 1
    cuts: Cuts = Cuts()

    def is_there(self, signalled: bool) -> bool:
        """Weigh the odds of a relation, which were learnt on neighbours, by those of being such."""
        chance = 1 - self.none if signalled else self.chance
        return chance * self.belief > self.cuts.odds * self.none * (1 - self.belief)

    def filler(self) -> tuple[str, float]:
        """Return the sense that fills a gap, and its confidence.

        GDTB leaves a gap at most paragraph breaks, however well the one sentence follows the other.
        """
        if self.follows > self.cuts.sense:
            return "Expansion" if self.sense in OWN_TYPES else self.sense, self.follows
        if self.follows > self.cuts.entity_relation:
            return "EntRel", self.follows
        return "NoRel", 1 - self.follows


class Text(NamedTuple):
    """`pointing` has each sentence's connectives that point to an earlier one.

    `opens` says which sentences open a paragraph, where that is known.
    """

    notes: Sequence[Notes]
    pointing: Sequence[Sequence[str]]
    opens: Sequence[bool] | None = None


class Linker(Protocol):
    def neighbours(self, texts: Sequence[Text]) -> list[list[Neighbours]]:
        """Return what holds between each sentence and the next, for each text."""

    def follows(self, text: Text, first: int, second: int) -> float:
        """Return the chance that the one sentence was written to follow the other."""
