"""The links of the first edition, which stored models still use: three logistic regressions."""

from collections.abc import Sequence

from coherence_eval import Arrays
from coherence_eval_plugins.engines.parsing.classifier import NONE, Classifier, likeliest
from coherence_eval_plugins.engines.parsing.links import Neighbours, Text
from coherence_eval_plugins.engines.parsing.neighbours import Profile, order_features, pair_features
from coherence_eval_plugins.engines.parsing.within import choose_sense

_NEXT = "next"


class _Analysis:
    """`links` holds those from the sentences that were put before this one."""

    def __init__(self, profile: Profile, link: Classifier, sense: Classifier) -> None:
        sides = [[f"{side} {name}" for name in profile.own] for side in (1, 2)]
        self.profile = profile
        self.link = [link.evidence(names) for names in sides]
        self.sense = [sense.evidence(names) for names in sides]
        self.links: dict[int, Neighbours] = {}


class FirstLinker:
    """It sees no paragraphs."""

    def __init__(self, arrays: Arrays) -> None:
        self._link, self._sense, self._follows = (
            Classifier.from_arrays(arrays, name) for name in ("link", "link_sense", "follows")
        )

    def neighbours(self, texts: Sequence[Text]) -> list[list[Neighbours]]:
        return [[self._pair(t, row - 1, row) for row in range(1, len(t.notes))] for t in texts]

    def follows(self, text: Text, first: int, second: int) -> float:
        return self._pair(text, first, second).follows

    def _analysis(self, text: Text, row: int) -> _Analysis:
        notes = text.notes[row]
        if self not in notes.found:
            profile = Profile(notes.tree, text.pointing[row])
            notes.found[self] = _Analysis(profile, self._link, self._sense)
        found: _Analysis = notes.found[self]
        return found

    def _pair(self, text: Text, first: int, second: int) -> Neighbours:
        b, serial = self._analysis(text, second), text.notes[first].serial
        if serial not in b.links:
            a = self._analysis(text, first)
            names = pair_features(a.profile, b.profile)
            chances = self._link.chances(a.link[0] + b.link[1] + self._link.evidence(names))
            none = chances.pop(NONE, 0)
            top = likeliest(chances) if chances else "NoRel"
            senses = self._sense.chances(a.sense[0] + b.sense[1] + self._sense.evidence(names))
            names += order_features(a.profile, b.profile)
            follows = self._follows.predict(names).get(_NEXT, 0)
            sense = choose_sense(senses, top)
            b.links[serial] = Neighbours(
                sense, chances.get(top, 0), none, follows, follows, 1 - none
            )
        return b.links[serial]
