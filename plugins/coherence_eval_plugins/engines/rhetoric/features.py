"""The features of a clause, and of two clauses of one sentence."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from coherence_eval_plugins.engines.parsing.tree import VERBS, Tree
from coherence_eval_plugins.support.heads import head_of

_SIZES = (1, 2, 3, 5, 8, 14)


class Clauses:
    """The clauses of one sentence. `parents` has the one that holds each head's own head."""

    def __init__(self, tree: Tree, bounds: Sequence[tuple[int, int]]) -> None:
        self.tree, self.bounds = tree, bounds
        owners = {word: n for n, (start, end) in enumerate(bounds) for word in range(start, end)}
        extents = tree.extents()
        self.heads = [_main_word(tree, extents, *each) for each in bounds]
        self.parents = [owners.get(tree.heads[each], -1) for each in self.heads]
        self.touched = [{owners.get(tree.heads[word]) for word in range(*own)} for own in bounds]
        quotes = [0, *accumulate(word == '"' for word in tree.words)]
        self.quoted = [quotes[each] % 2 for each in self.heads]
        self.openers = [
            next((tree.words[i] for i in range(*own) if tree.tags[i] != "PUNCT"), "")
            for own in bounds
        ]

    def own(self, clause: int) -> list[str]:
        tree, (start, end), head = self.tree, self.bounds[clause], self.heads[clause]
        words, fine, labels = tree.words, tree.fine_tags, tree.labels
        inside = [each for each in tree.children[head] if start <= each < end]
        return [
            f"head {words[head]}",
            f"head tag {fine[head]}",
            f"label {labels[head]}",
            f"label {labels[head]} {fine[head]} {tree.tags[tree.heads[head]]}",
            f"under {words[tree.heads[head]]}",
            f"opener {self.openers[clause]}",
            f"opening {words[start]} {words[min(start + 1, end - 1)]}",
            f"opening tags {fine[start]} {fine[min(start + 1, end - 1)]}",
            f"closer {words[end - 1]}",
            f"closing {words[max(start, end - 2)]}",
            f"after {words[tree.at(start - 1)]}",
            f"size {bisect_left(_SIZES, end - start)}",
            f"place {min(clause, 3)} {min(len(self.bounds) - clause, 3)}",
            f"tense {tree.tense(head)}",
            f"verb {any(tree.tags[word] in VERBS for word in range(start, end))}",
            f"quoted {self.quoted[clause]}",
            *(f"has {labels[each]}" for each in inside),
            *(f"beyond {labels[each]}" for each in tree.children[head] if each not in inside),
            *(f"word {words[word]}" for word in range(start, min(end, start + 20))),
        ]

    def pair(self, clause: int, head: int) -> list[str]:
        """A clause that has itself for `head` is the sentence's main one."""
        labels, parents = self.tree.labels, self.parents
        own, other = labels[self.heads[clause]], labels[self.heads[head]]
        if head == clause:
            return ["main", f"main {own}", f"main {self.openers[clause]}", f"main {min(clause, 3)}"]
        step = max(-5, min(5, head - clause))
        kin = {
            "child": parents[clause] == head,
            "parent": parents[head] == clause,
            "sibling": parents[head] == parents[clause],
            "grandchild": parents[clause] >= 0 and parents[parents[clause]] == head,
            "touches": head in self.touched[clause],
            "touched": clause in self.touched[head],
        }
        tie = f"{next((name for name, holds in kin.items() if holds), 'none')} {step > 0}"
        between = range(min(clause, head) + 1, max(clause, head))
        return [
            f"step {step}",
            f"{tie} {abs(step)}",
            f"{tie} {own}",
            f"{tie} {own} {other}",
            f"{tie} opener {self.openers[clause]}",
            f"{tie} other opener {self.openers[head]}",
            f"quoted {self.quoted[clause]} {self.quoted[head]} {step > 0}",
            f"alike {self.tree.time(self.heads[clause]) == self.tree.time(self.heads[head])} {own}",
            f"same opener {self.openers[clause] == self.openers[head]}",
            *(f"over {labels[self.heads[each]]} {step > 0}" for each in between),
            *(f"over mark {self.tree.words[self.bounds[each][1] - 1]}" for each in between),
        ]


def _main_word(tree: Tree, extents: Sequence[Sequence[int]], start: int, end: int) -> int:
    """Of the words that depend on one outside the clause, take the one with most below it."""
    tops = [word for word in range(start, end) if not start <= tree.heads[word] < end]
    if len(tops) < 2:
        return head_of(start, end, tree.heads, tree.labels)
    return max(tops, key=lambda w: (tree.tags[w] in VERBS, extents[w][1] - extents[w][0]))
