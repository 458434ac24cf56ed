"""The nouns of WordNet 3, read from its database files."""

from functools import cache
from pathlib import Path

FILES = ("index.noun", "data.noun", "noun.exc")
_ENDINGS = ("s:", "ses:s", "xes:x", "zes:z", "ches:ch", "shes:sh", "men:man", "ies:y")
# Hypernyms, an instance's class, and the wholes of which a thing is a part or a member.
_UPWARD = frozenset({"@", "@i", "#p", "#m"})


class Nouns:
    """A sense is the offset at which its line starts in data.noun."""

    def __init__(self, folder: Path) -> None:
        index, data, exceptions = (_rows(folder / name) for name in FILES)
        # A row of the index ends in its senses, the commonest first. Its third field counts them.
        self._senses = {row[0]: row[-int(row[2]) :] for row in index}
        self._singulars = {row[0]: row[1] for row in exceptions}
        self._above = {
            row[0]: [row[i + 1] for i, field in enumerate(row) if field in _UPWARD] for row in data
        }

    def lemma(self, word: str) -> str:
        """Return the singular in lower case or, if WordNet has none, the word in lower case."""
        word = word.lower()
        endings = (each.split(":") for each in _ENDINGS)
        guesses = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
        known = [g for g in (self._singulars.get(word), word, *guesses) if g in self._senses]
        # "Men" and "glasses" have entries of their own, but the singular has more senses.
        return max(filter(None, known), key=lambda each: len(self._senses[each]), default=word)

    def senses(self, lemma: str) -> list[str]:
        return self._senses.get(lemma, [])

    def above(self, sense: str) -> list[str]:
        return self._above[sense]


@cache
def load_nouns(folder: Path) -> Nouns:
    return Nouns(folder)


def _rows(path: Path) -> list[list[str]]:
    """The licence's lines start with a space, and a gloss follows a bar."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if line[:1].strip()]
