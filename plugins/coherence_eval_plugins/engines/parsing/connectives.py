"""Words that may be connectives, and the features that say whether and how they are."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coherence_eval_plugins.engines.parsing.tree import Tree

GAP = ".."

# Adverbials whose sense is seldom in doubt. What is learnt about a group carries over to its
# members that a small corpus lacks.
_USUAL_SENSES = {
    "Temporal.Synchronous": "meanwhile, meantime, in the meantime, simultaneously, concurrently, "
    "at the same time",
    "Temporal.Asynchronous": "afterward, afterwards, beforehand, earlier, eventually, finally, "
    "later, next, previously, subsequently, thereafter, ultimately",
    "Contingency.Cause": "accordingly, as a consequence, as a result, consequently, hence, "
    "for this reason, therefore, thus",
    "Comparison.Contrast": "by comparison, by contrast, conversely, in comparison, in contrast, "
    "on the contrary, on the other hand",
    "Comparison.Concession": "even so, however, nevertheless, nonetheless",
    "Comparison.Similarity": "likewise, similarly",
    "Expansion.Conjunction": "additionally, furthermore, in addition, moreover, separately",
    "Expansion.Instantiation": "as an example, for example, for instance",
    "Expansion.Level-of-detail": "in particular, in short, in sum, in summary, specifically",
}
USUAL = {name: sense for sense, names in _USUAL_SENSES.items() for name in names.split(", ")}


class Candidate(NamedTuple):
    """`places` are all its words; those up to `end` are its first part, as in "if .. then"."""

    name: str
    places: tuple[int, ...]
    end: int


class Lexicon:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)
        self._by_first_word: dict[str, list[tuple[str, list[list[str]]]]] = {}
        for name in self.names:
            parts = [part.split(" ") for part in name.split(f" {GAP} ")]
            self._by_first_word.setdefault(parts[0][0], []).append((name, parts))

    def candidates(self, tree: Tree) -> Iterator[Candidate]:
        words = tree.words
        for start in range(tree.size):
            for name, (first, *rest) in self._by_first_word.get(words[start], ()):
                end = start + len(first)
                if words[start:end] != first:
                    continue
                places = list(range(start, end))
                for part in rest:
                    later = range(places[-1] + 2, tree.size)
                    found = next((i for i in later if words[i : i + len(part)] == part), None)
                    if found is None:
                        break
                    places += range(found, found + len(part))
                else:
                    yield Candidate(name, tuple(places), end)


def top_word(tree: Tree, candidate: Candidate) -> int:
    """Return the word by which the connective's first part hangs in the tree."""
    own = range(candidate.places[0], candidate.end)
    return next((word for word in reversed(own) if tree.heads[word] not in own), own[0])


def joined_word(tree: Tree, top: int) -> int:
    """Return the head of what the connective brings in: a conjunct, an object or its clause."""
    head = tree.heads[top]
    if tree.labels[top] == "cc":
        later = (c for c in tree.children[head] if c > top and tree.labels[c] != "punct")
        return next((c for c in later if tree.labels[c] == "conj"), head)
    objects = (c for c in tree.children[top] if tree.labels[c] in ("pcomp", "pobj"))
    return next(objects, head)


def features(tree: Tree, candidate: Candidate) -> list[str]:
    """Each fact counts twice: for any connective, and for this one."""
    words, tags, fine, labels = tree.words, tree.tags, tree.fine_tags, tree.labels
    start, end = candidate.places[0], candidate.end
    before, after, second = tree.at(start - 1), tree.at(end), tree.at(end + 1)
    top = top_word(tree, candidate)
    head, joined = tree.heads[top], joined_word(tree, top)
    above = tree.heads[head]
    other = head if joined != head else above
    subject = tree.subject(joined)
    verbs_before = min(2, bisect_left(tree.verbs, start))
    to_verb = next((i - end for i in tree.verbs[bisect_left(tree.verbs, end) :][:1]), -1)
    place = "first" if start <= tree.first else f"{verbs_before} verbs before"
    use = f"{labels[top]} {tags[top]}"
    facts = [
        f"place {place}",
        f"use {use}",
        f"use {use} {tags[head]} {labels[head]}",
        f"use {use} {place} {labels[head]}",
        f"use {use} joins {tags[joined]} {labels[joined]} {subject >= 0}",
        f"use {use} joins {fine[other]} {fine[joined]}",
        f"use {use} of {fine[head]}",
        f"above {labels[head]} {labels[above]}",
        f"before {words[before]}",
        f"before {fine[before]}",
        f"before {fine[tree.at(start - 2)]} {fine[before]}",
        f"after {words[after]}",
        f"after {fine[after]}",
        f"after {fine[after]} {labels[after]}",
        f"after {fine[after]} {fine[second]}",
        f"after {words[after]} {words[second]}",
        f"between {tags[before]} {tags[after]}",
        f"to verb {min(to_verb, 6)}",
        f"left {min(tree.size - end, 6)}",
        f"head {words[head]}",
        f"joined {words[joined]}",
        f"subject {words[subject] if tags[subject] != 'NOUN' else 'noun'}",
        f"tense {tree.tense(joined)}",
        f"times {tree.time(other)} {tree.time(joined)}",
        f"opener {words[tree.first]}",
        f"closer {words[tree.size - 1]}",
        *(f"joined has {labels[c]} {c < start}" for c in tree.children[joined]),
        *(f"other has {labels[c]}" for c in tree.children[other]),
        *(f"adverb {words[c]}" for c in tree.children[joined] if tags[c] == "ADV" and c != top),
    ]
    name = candidate.name
    usual = [f"usual {USUAL[name]}", f"usual {place}", f"usual {use}"] if name in USUAL else []
    return [f"is {name}", *usual, *facts, *(f"{name}: {fact}" for fact in facts)]
