"""A sentence as spaCy analysed it, laid out for the parser's questions."""

from coherence_eval import Sentence
from coherence_eval_plugins.support.spelling import plain

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
VERBS = frozenset({"VERB", "AUX"})
_AUXILIARIES = frozenset({"aux", "auxpass"})


class Tree:
    """`words` are in lower case. Every column ends in a blank, which the place -1 reads."""

    def __init__(self, sentence: Sentence) -> None:
        self.size = len(sentence.words)
        self.words = [*(plain(word).lower() for word in sentence.words), "^"]
        self.tags = [*(sentence.tags or ()), "^"]
        self.fine_tags = [*(sentence.fine_tags or ()), "^"]
        self.labels = [*(sentence.labels or ()), "^"]
        self.heads = [*(sentence.heads or ()), -1]
        self.children: list[list[int]] = [[] for _ in self.words]
        for word, head in enumerate(self.heads[:-1]):
            self.children[head].append(word)
        self.verbs = [word for word, tag in enumerate(self.tags) if tag in VERBS]
        self.root = self.children[-1][0]
        self.first = next((i for i, tag in enumerate(self.tags[:-1]) if tag != "PUNCT"), 0)

    def at(self, place: int) -> int:
        return place if 0 <= place < self.size else -1

    def below(self, word: int) -> set[int]:
        """Return the word and all that depend on it."""
        found = [word]
        for each in found:
            found += self.children[each]
        return set(found)

    def extents(self) -> list[list[int]]:
        """Return the first and the last word below each word."""
        extents, downwards = [[word, word] for word in range(self.size)], list(self.children[-1])
        for word in downwards:
            downwards += self.children[word]
        for word in reversed(downwards):
            if (head := self.heads[word]) >= 0:
                own, above = extents[word], extents[head]
                above[:] = min(above[0], own[0]), max(above[1], own[1])
        return extents

    def subject(self, verb: int) -> int:
        return next((c for c in self.children[verb] if self.labels[c] in SUBJECTS), -1)

    def tense(self, verb: int) -> str:
        """Return the forms of a verb and its auxiliaries, as in `had VBN`."""
        helpers = [self.words[c] for c in self.children[verb] if self.labels[c] in _AUXILIARIES]
        return " ".join([*helpers[:1], self.fine_tags[verb]])

    def time(self, verb: int) -> str:
        """Return the tag of the clause's first verb form, which carries its time."""
        helpers = (c for c in self.children[verb] if self.labels[c] in _AUXILIARIES)
        tag = self.fine_tags[next(helpers, verb)]
        return "VBP" if tag == "VBZ" else tag
