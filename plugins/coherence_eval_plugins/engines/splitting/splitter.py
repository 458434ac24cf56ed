"""Deciding at each stop, with the weights that `scripts/train_splitter.py` learnt."""

import json
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from coherence_eval_plugins.engines.splitting.stops import Vocabulary

WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Splitter:
    """A logistic regression over the features of a stop."""

    vocabulary: Vocabulary
    weights: Mapping[str, float]
    bias: float

    def knowing(self, abbreviations: Set[str]) -> "Splitter":
        """Return one that knows another language's abbreviations, given without their stops."""
        return replace(self, vocabulary=replace(self.vocabulary, abbreviations=abbreviations))

    def split(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield each sentence's start and end. The text has straight quotes and single spaces."""
        start = 0
        for end, features in self.vocabulary.stops(text):
            if end > start and (features is None or self._log_odds(features) > 0):
                yield start, end
                start = end + (text[end] == " ")
        if start < len(text):
            yield start, len(text)

    def _log_odds(self, features: list[str]) -> float:
        return self.bias + sum(self.weights.get(each, 0) for each in features)


@cache
def shipped_splitter() -> Splitter:
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    openers, common = (frozenset(stored[key].split()) for key in ("openers", "common"))
    return Splitter(Vocabulary(openers, common), stored["weights"], stored["bias"])
