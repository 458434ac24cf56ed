"""The features of two sentences, for the relation between them.

All that concerns one sentence is worked out once, in its `Profile`.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from coherence_eval_plugins.engines.parsing.tree import SUBJECTS, Tree
from coherence_eval_plugins.support.spelling import stem

_OPEN_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
_NOUNS = frozenset({"NOUN", "PROPN"})
_OBJECTS = frozenset({"dobj", "attr", "dative"})
_TELLING_TAGS = frozenset({"CD", "MD", "NNP", "UH", "VBD", "VBP", "VBZ"})
_LENGTHS = (2, 4, 7, 12, 20, 32)
_YEARS_ON = (-10, -1, 0, 3, 10, 30)
_PRONOUNS = {
    word: group.partition(" ")[0]
    for group in (
        "i me my mine myself",
        "we us our ours",
        "you your yours yourself",
        "he him his himself",
        "she her hers herself",
        "it its",
        "they them their",
    )
    for word in group.split()
}
_DETERMINERS = {"a": "a", "an": "a", "the": "the"} | dict.fromkeys(
    ("this", "these", "that", "those", "such"), "this"
)


class Profile:
    """`connectives` are those that point to an earlier sentence."""

    def __init__(self, tree: Tree, connectives: Sequence[str]) -> None:
        words, tags, fine, labels = tree.words, tree.tags, tree.fine_tags, tree.labels
        root, first, last = tree.root, tree.first, tree.size - 1
        subject = tree.subject(root)
        self.mentions: dict[str, tuple[str, str]] = {}
        for word in (word for word in range(tree.size) if tags[word] in _OPEN_CLASSES):
            key, role = stem(words[word]), _role(tree, word, subject)
            if key not in self.mentions or role == "topic":
                self.mentions[key] = role, _form(tree, word)
        keys = list(self.mentions)
        self.early, self.late = set(keys[:3]), set(keys[-3:])
        self.prefixes = {key[:4] for key in keys}
        self.small_words = {words[i] for i in range(tree.size) if tags[i] not in _OPEN_CLASSES}
        self.marks = {word for word in self.small_words if not word.isalpha()} | {
            tag for tag in fine if tag in _TELLING_TAGS
        }
        numbers = [int(word) for word in words if word.isdecimal() and len(word) <= 4]
        self.years = [number for number in numbers if 1000 < number < 2100]
        self.numbers = set(numbers)
        self.bigrams = set(pairwise(words[:-1]))
        self.pronouns = {_PRONOUNS[word] for word in words if word in _PRONOUNS}
        self.subject = words[subject] if tags[subject] == "PRON" else _form(tree, subject)
        self.subject_kind = words[subject] if tags[subject] == "PRON" else fine[subject]
        self.opener, self.opening = words[first], (words[first], words[tree.at(first + 1)])
        self.length = bisect_left(_LENGTHS, tree.size)
        self.time, self.tense = tree.time(root), tree.tense(root)
        ending = [word for word in words[-3:-1] if word in (".", "?", "!", ":", "]", ")")]
        self.ending = ending[-1] if ending else "none"
        quotes = [word for word in range(tree.size) if words[word] == '"']
        self.quotes = f"{min(len(quotes), 3)} {0 in quotes} {last in quotes}"
        self.kind = f"{tags[root]} {subject >= 0} {self.ending}"
        self.connective = connectives[0] if connectives else ""
        self.own = [
            f"length {self.length}",
            f"kind {self.kind}",
            f"ending {self.ending} {self.length}",
            f"closer {words[last]}",
            f"quotes {self.quotes}",
            f"opener {self.opener}",
            f"opening {' '.join(self.opening)}",
            f"opener tag {fine[first]} {labels[first]}",
            f"opener tags {fine[first]} {fine[tree.at(first + 1)]}",
            f"subject {self.subject}",
            f"subject {self.subject_kind} {self.time}",
            f"tense {self.tense}",
            f"linked {bool(connectives)}",
            *(f"connective {name}" for name in connectives),
            *(f"root has {labels[c]} {c < root}" for c in tree.children[root]),
            *(f"has {tag}" for tag in fine[:-1]),
            *(f"word {word}" for word in sorted(self.small_words)),
            *(f"mention {role} {form}" for role, form in self.mentions.values()),
        ]


def _role(tree: Tree, word: int, subject: int) -> str:
    if tree.tags[word] not in _NOUNS:
        return "other"
    if tree.labels[word] == "compound":
        word = tree.heads[word]
    label = tree.labels[word]
    if word == subject:
        return "topic"
    return "subject" if label in SUBJECTS else "object" if label in _OBJECTS else "oblique"


def _form(tree: Tree, word: int) -> str:
    """Say how a thing is referred to, which shows whether it is new."""
    tag, children = tree.tags[word], tree.children[word]
    if tag == "PROPN":
        full = any(tree.labels[c] in ("compound", "appos") for c in children)
        return "full name" if full else "name part" if tree.labels[word] == "compound" else "name"
    if tag != "NOUN":
        return tag
    if tree.labels[word] == "compound":
        return "modifier"
    found = (_DETERMINERS.get(tree.words[c]) for c in children if tree.labels[c] == "det")
    owned = any(tree.labels[c] == "poss" for c in children)
    return next(filter(None, found), "owned" if owned else "bare")


def pair_features(a: Profile, b: Profile) -> list[str]:
    """Return what holds between a sentence and the one that is put after it."""
    shared = [(a.mentions[key], b.mentions[key]) for key in b.mentions if key in a.mentions]
    nouns = min(3, sum(role != "other" for _, (role, _) in shared))
    share = int(10 * len(shared) / (1 + len(a.mentions) * len(b.mentions)) ** 0.5)
    topic = any(role == "topic" for _, (role, _) in shared)
    return [
        f"shared {min(len(shared), 5)}",
        f"shared {min(len(shared), 2)} lengths {min(a.length, b.length)}",
        f"shared {min(len(shared), 2)} linked {bool(b.connective)}",
        f"shared nouns {nouns}",
        f"share {min(share, 5)}",
        f"shared bigrams {min(len(a.bigrams & b.bigrams), 4)}",
        f"topic {b.subject} {topic}",
        f"subject {b.subject} nouns {bool(nouns)}",
        f"subjects {a.subject} > {b.subject}",
        f"subjects {a.subject_kind} > {b.subject_kind}",
        f"same subject {a.subject == b.subject} {a.subject in _PRONOUNS}",
        f"same opening {a.opener == b.opener} {a.opening == b.opening}",
        f"same tense {a.tense == b.tense} {a.time == b.time}",
        f"times {a.time} > {b.time}",
        f"lengths {a.length} > {b.length}",
        f"endings {a.ending} > {b.ending}",
        f"kinds {a.kind} > {b.kind}",
        f"quotes {a.quotes} > {b.quotes}",
        f"reply {a.ending} > {b.opener}",
        *(f"roles {one} > {two}" for (one, _), (two, _) in shared),
        *(f"forms {one} > {two}" for (_, one), (_, two) in shared),
        *(f"new {role} {form}" for k, (role, form) in b.mentions.items() if k not in a.mentions),
        *(
            f"pronoun {each} {each in a.pronouns} {each in b.pronouns}"
            for each in sorted(a.pronouns | b.pronouns)
        ),
        *(f"pronoun {each} after {a.subject_kind}" for each in sorted(b.pronouns)),
    ]


def order_features(a: Profile, b: Profile) -> list[str]:
    """Return what more tells a neighbour from a stranger, but says little of the relation."""
    shared = len(a.mentions.keys() & b.mentions.keys())
    small = len(a.small_words & b.small_words) / (1 + len(a.small_words | b.small_words))
    years = bisect_left(_YEARS_ON, b.years[0] - a.years[-1]) if a.years and b.years else None
    return [
        f"years {years}",
        f"counts on {any(number + 1 in b.numbers for number in a.numbers)}",
        f"taken up {bool(a.late & b.early)} {bool(a.early & b.early)} {bool(a.early & b.late)}",
        f"kindred {min(len(a.prefixes & b.prefixes) - shared, 2)}",
        f"small words {int(10 * small)}",
        f"opener {b.opener} {bool(shared)}",
        f"openers {a.opener} > {b.opener}",
        f"tenses {a.tense} > {b.tense}",
        *(f"mark {m} {m in a.marks} {m in b.marks}" for m in sorted(a.marks | b.marks)),
        *(f"both {word}" for word in sorted(a.small_words & b.small_words)),
    ]
