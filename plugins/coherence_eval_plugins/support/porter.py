"""Porter's stemmer (1980), with the amendments that NLTK makes to it. The tests compare the two.

Importing NLTK takes longer than stemming a corpus does, and its stemmer is several times slower.
"""

_IRREGULAR = {"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"}
_IRREGULAR |= {word + s: word for word in ("inning", "outing", "canning") for s in ("", "s")}
_IRREGULAR |= {word: word for word in "sky news howe proceed exceed succeed".split()}


class _Rules:
    """Replaces a word's longest listed ending, if what stays has a measure of `fewest` or more."""

    def __init__(self, fewest: int, rules: str) -> None:
        self._fewest = fewest
        self._new = dict(rule.partition(">")[::2] for rule in rules.split())
        self._endings = tuple(sorted(self._new, key=len, reverse=True))

    def apply(self, word: str) -> str:
        if not word.endswith(self._endings):
            return word
        ending = next(filter(word.endswith, self._endings))
        stem = word.removesuffix(ending)
        # In -logi, -sion and -tion, the first letter counts as the stem's.
        judged = stem + ending[0] if ending in ("logi", "sion", "tion") else stem
        return stem + self._new[ending] if _measure(judged) >= self._fewest else word


_STEPS_2_TO_4 = (
    _Rules(1, "alli>al"),
    _Rules(
        1,
        """ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous
        ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al
        iviti>ive biliti>ble fulli>ful logi>log""",
    ),
    _Rules(1, "icate>ic ative alize>al iciti>ic ical>ic ful ness"),
    _Rules(
        2,
        "al ance ence er ic able ible ant ement ment ent sion>s tion>t ou ism ate iti ous ive ize",
    ),
)


def porter_stem(word: str) -> str:
    """Return the stem of a word in lower case."""
    if word in _IRREGULAR or len(word) <= 2:
        return _IRREGULAR.get(word, word)
    word = _without_ed_or_ing(_singular(word))
    if word.endswith("y") and len(word) > 2 and _shape(word)[-2] == "c":
        word = word[:-1] + "i"
    for rules in _STEPS_2_TO_4:
        word = rules.apply(word)
    if word.endswith("e") and _measure(word[:-1]) > _ends_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _singular(word: str) -> str:
    if word.endswith(("sses", "ies")) and not (word.endswith("ies") and len(word) == 4):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_ed_or_ing(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    stem = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or "v" not in _shape(stem):
        return word
    if stem.endswith(stem[-1] * 2) and _shape(stem)[-1] == "c":
        return stem if stem[-1] in "lsz" else stem[:-1]
    lost_e = stem.endswith(("at", "bl", "iz")) or (_measure(stem) == 1 and _ends_short(stem))
    return stem + "e" * lost_e


def _shape(word: str) -> str:
    """Return c for each consonant and v for each vowel. A y is a vowel after a consonant."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(stem: str) -> int:
    """Count the times that a consonant follows a vowel."""
    return _shape(stem).count("vc")


def _ends_short(stem: str) -> bool:
    shape = _shape(stem)
    return shape == "vc" or (shape.endswith("cvc") and stem[-1] not in "wxy")
