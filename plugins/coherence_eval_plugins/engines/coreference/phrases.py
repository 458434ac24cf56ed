"""The phrases of a sentence that might refer to something, and their features."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from coherence_eval_plugins.engines.parsing.tree import Tree

_GROUPS = (
    "i me my mine myself",
    "we us our ours ourselves 's",
    "you your yours yourself yourselves",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves",
    "this that",
    "these those",
)
_PRONOUNS = {word: group.split()[0] for group in _GROUPS for word in group.split()}
PERSONAL = ("i", "we", "you", "he", "she", "it", "they")
KINDS = (
    *PERSONAL,
    *("this", "these", "other pronoun", "number", "several"),
    *("name", "name part", "the", "that", "owned", "a", "bare", "modifier"),
)
_DETERMINERS = {"the": "the"} | dict.fromkeys(("this", "that", "these", "those"), "that")
_APART = frozenset({"conj", "cc", "preconj", "appos", "punct", "dep", "intj", "parataxis"})
_JOINING = frozenset({"conj", "cc", "preconj"})
_OF_A_VERB = frozenset({"nsubj", "cop", "aux", "mark", "advcl"})
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "attr"})
_SIZES = (1, 2, 3, 5, 8, 14)


class Phrase(NamedTuple):
    """`head` is the main word by spaCy's analysis, and `kind` one of `KINDS`."""

    start: int
    end: int
    head: int
    kind: str


def phrases(tree: Tree) -> list[Phrase]:
    """Return them as they start, the longer first."""
    extents, found = tree.extents(), {}
    for head in (word for word in range(tree.size) if _may_refer(tree, word)):
        start, end = _span(tree, head, extents, _APART | _OF_A_VERB)
        found[start, end] = Phrase(start, end, head, _kind(tree, head))
        joins = any(
            tree.labels[c] == "conj" and tree.tags[c] in _NOMINAL for c in tree.children[head]
        )
        if joins and tree.labels[head] != "conj":
            start, end = _span(tree, head, extents, (_APART | _OF_A_VERB) - _JOINING)
            found.setdefault((start, end), Phrase(start, end, head, "several"))
    return sorted(found.values(), key=lambda each: (each.start, -each.end))


def _may_refer(tree: Tree, word: int) -> bool:
    label = tree.labels[word]
    if tree.fine_tags[word] in ("WDT", "WP", "WP$", "EX") or label in ("det", "predet", "quantmod"):
        return False
    if tree.tags[word] in _NOMINAL:
        return label != "nummod" or len(tree.words[word]) == 4  # That may be a year.
    return label in _ARGUMENTS and tree.tags[word] != "PUNCT"


def _span(
    tree: Tree, head: int, extents: list[list[int]], apart: frozenset[str]
) -> tuple[int, int]:
    inside = [extents[child] for child in tree.children[head] if tree.labels[child] not in apart]
    start, last = min([head, *(a for a, _ in inside)]), max([head, *(b for _, b in inside)])
    while start < head and tree.tags[start] == "PUNCT":
        start += 1
    while last > head and tree.words[last] in ",.;:!?-":
        last -= 1
    return start, last + 1


def _kind(tree: Tree, head: int) -> str:
    tag, is_part = tree.tags[head], tree.labels[head] in ("compound", "nmod", "amod")
    if tag == "PROPN":
        return "name part" if is_part else "name"
    if tag in ("PRON", "DET"):
        return _PRONOUNS.get(tree.words[head], "other pronoun")
    if tag == "NUM":
        return "number"
    for child in tree.children[head]:
        if tree.labels[child] in ("det", "poss"):
            return (
                "owned"
                if tree.labels[child] == "poss"
                else _DETERMINERS.get(tree.words[child], "a")
            )
    return "modifier" if is_part else "bare"


def is_plural(tree: Tree, phrase: Phrase) -> bool:
    by_kind = phrase.kind in ("we", "they", "these", "several")
    return by_kind or tree.fine_tags[phrase.head] in ("NNS", "NNPS")


def features(tree: Tree, phrase: Phrase) -> Iterator[str]:
    start, end, head, kind = phrase
    words, fine, labels = tree.words, tree.fine_tags, tree.labels
    above, before, after = tree.heads[head], tree.at(start - 1), tree.at(end)
    yield from (
        f"kind {kind}",
        f"head {words[head]}",
        f"ending {words[head][-3:]}",
        f"tag {fine[head]}",
        f"label {labels[head]}",
        f"{kind} as {labels[head]} of {fine[above]}",
        f"{kind} {fine[head]}",
        f"first {words[start]}",
        f"last {words[end - 1]}",
        f"size {bisect_left(_SIZES, end - start)}",
        f"place {bisect_left(_SIZES, start)}",
        f"sentence {bisect_left(_SIZES, tree.size // 2)} {tree.tags[tree.root]}",
        f"before {words[before]}",
        f"after {words[after]}",
        f"before tag {fine[before]}",
        f"after tag {fine[after]} {after == above}",
        f"above {words[above]}",
        f"above label {labels[above]}",
    )
    for child in tree.children[head]:
        yield f"has {labels[child]} {fine[child]}"
        if child < head and labels[child] != "punct":
            yield f"modifier {words[child]}"
    if kind in ("it", "this"):  # As in "it is clear that", where it stands for nothing.
        yield from (f"{kind} beside {labels[each]}" for each in tree.children[above][:10])
