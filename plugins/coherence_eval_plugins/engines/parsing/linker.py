"""The links between neighbours, from a network over `cohesion`'s states and the paragraphs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, repeat

import numpy as np

from coherence_eval import FloatArray
from coherence_eval_plugins.engines.annotating.network import Network, chances
from coherence_eval_plugins.engines.annotating.notes import Notes, Pair, once_a_pair, once_each
from coherence_eval_plugins.engines.cohesion.features import pair_names
from coherence_eval_plugins.engines.cohesion.model import gists, shipped
from coherence_eval_plugins.engines.parsing.classifier import NONE
from coherence_eval_plugins.engines.parsing.links import Cuts, Neighbours, Text
from coherence_eval_plugins.engines.parsing.within import choose_sense

_EVEN_ODDS = 0.5
_IN_ANY_ORDER, _AS_WRITTEN = Cuts(2, 0.7, 0.45), Cuts(1.1, 0.7, 0.45)

Setting = tuple[str, ...]


def settings(text: Text) -> Iterator[Setting]:
    """Yield, for each sentence but the first, its connectives and its place in the paragraphs."""
    places = _places(text.notes, text.opens) if text.opens else repeat(["no paragraphs"])
    for names, pointing in zip(places, text.pointing[1:], strict=False):
        yield (*names, f"linked {bool(pointing)}", *(f"connective {name}" for name in pointing))


def _places(notes: Sequence[Notes], opens: Sequence[bool]) -> Iterator[list[str]]:
    """The sentences around a pair are its rivals: one that joins another does not join this."""
    next_to, but_one = (
        [0.0] * step + [e.follows for e in shipped().bonds(zip(notes, notes[step:], strict=False))]
        for step in (1, 2)
    )
    pace = int(np.log2(sum(each.tree.size for each in notes) / len(notes)) * 2)
    own, opened = gists(notes), 0
    for row in range(1, len(notes)):
        closes = row + 1 == len(opens) or opens[row + 1]
        names = [f"place {min(row - opened, 5)}", f"closes {closes}", f"pace {pace}", "any"]
        names += [f"early {min(row, 4)}"]
        if not opens[row - 1]:
            names += [f"rival {int(4 * (but_one[row] - next_to[row]) // 1)}"]
            names += [f"before {int(4 * next_to[row - 1])}"]
        if not closes:
            names += [f"passed over {int(4 * (but_one[row + 1] - next_to[row + 1]) // 1)}"]
            names += [f"after {int(4 * next_to[row + 1])}"]
        yield [f"break {opens[row]} {name}" for name in names] + pair_names(own[row - 1], own[row])
        opened = row if opens[row] else opened


@dataclass(frozen=True, eq=False)
class NetworkLinker:
    """`read` gives a language model's states for each pair of neighbours, if it needs them."""

    network: Network
    read: Callable[[Sequence[Notes]], FloatArray] | None = None

    def neighbours(self, texts: Sequence[Text]) -> list[list[Neighbours]]:
        # Such a link depends on more than its two sentences, and so is not kept.
        def is_alone(text: Text) -> bool:
            return len(text.notes) > 1 and bool(text.opens or self.read)

        shared = [text for text in texts if not is_alone(text)]
        named = {
            second: setting
            for text in shared
            for second, setting in zip(text.notes[1:], settings(text), strict=True)
        }
        pairs = (pair for text in shared for pair in pairwise(text.notes))
        kept = iter(
            once_a_pair(
                pairs, (self, "links"), lambda new: self._links(new, [named[b] for _, b in new])
            )
        )
        return [
            self._alone(text) if is_alone(text) else list(islice(kept, len(text.notes[1:])))
            for text in texts
        ]

    def follows(self, text: Text, first: int, second: int) -> float:
        return shipped().bonds([(text.notes[first], text.notes[second])])[0].follows

    def _alone(self, text: Text) -> list[Neighbours]:
        more = self.network.term("language", self.read(text.notes)) if self.read else 0
        links = self._links(list(pairwise(text.notes)), list(settings(text)), more)
        if not text.opens:
            return links
        # Paragraphs come only with the written order, in which neighbours are what they seem.
        return [
            each._replace(belief=_EVEN_ODDS, confidence=1 - each.none, ceiling=1, cuts=_AS_WRITTEN)
            for each in links
        ]

    def _links(
        self, pairs: Sequence[Pair], named: Sequence[Setting], more: FloatArray | int = 0
    ) -> list[Neighbours]:
        network, bonds = self.network, shipped().bonds(pairs)
        total = network.term("bond", np.array([each.state for each in bonds], float)) + more
        total += network.named("setting", named)
        for side, own in enumerate(zip(*pairs, strict=True)):
            total += [each[side] for each in once_each(own, self, self._sides)]
        rows = chances(network.scores(total)).round(9).tolist()
        return [self._link(row, each.follows) for row, each in zip(rows, bonds, strict=True)]

    def _sides(self, sentences: Sequence[Notes]) -> FloatArray:
        rows = self.network.vocabularies["first"].rows(each.names for each in gists(sentences))
        return np.stack([self.network.term(side, rows) for side in ("first", "second")], axis=1)

    def _link(self, shares: Sequence[float], follows: float) -> Neighbours:
        senses = dict(zip(self.network.classes, shares, strict=True))
        none = senses.pop(NONE, 0)
        sense = choose_sense(senses) if senses else "NoRel"
        top = sense.partition(".")[0]
        chance = sum(share for name, share in senses.items() if name.startswith(top))
        return Neighbours(sense, chance, none, follows, follows, follows, follows, _IN_ANY_ORDER)
