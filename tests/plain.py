"""The methods in plain Python, written to be obviously right.

They are the tests' oracle and the benchmarks' baseline, and share no code with the fast path.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import product

from nltk.stem.porter import PorterStemmer

OPEN_CLASS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
SHORT = {"Temporal": "Temp", "Contingency": "Cont", "Comparison": "Comp", "Expansion": "Exp"}
NIL = ("nil",)
STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")

stem = cache(PorterStemmer().stem)


def entities(document, tags=OPEN_CLASS, min_frequency=1):
    """Map each stem to its (sentence, word) places."""
    found = defaultdict(list)
    for row, sentence in enumerate(document.sentences):
        for place, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
            if tag in tags:
                found[stem(word.lower().translate(STRAIGHT))].append((row, place))
    return {name: places for name, places in found.items() if len(places) >= min_frequency}


def discourse_roles(document, row, place, level=1, argument=True, scope="all", mark_scope=False):
    roles = set()
    for relation in document.relations:
        for tag, spans in (("Arg1", relation.arg1), ("Arg2", relation.arg2)):
            if not any(s.sentence == row and s.start <= place < s.end for s in spans):
                continue
            touched = {span.sentence for span in relation.arg1 + relation.arg2}
            own_scope = "inter" if len(touched) > 1 else "intra"
            if scope not in ("all", own_scope):
                continue
            for sense in relation.senses:
                levels = sense.split(".")
                parts = [own_scope.title()] if mark_scope else []
                parts += [SHORT.get(levels[0], levels[0]), *levels[1:]][:level]
                parts += [tag] if argument else []
                roles.add(".".join(parts) or "Rel")
    return roles


def role_matrix(document, min_frequency=1, **options):
    """Return a (frequency, {sentence: roles}) pair for each entity."""
    columns = []
    for places in entities(document, min_frequency=min_frequency).values():
        cells = defaultdict(set)
        for row, place in places:
            cells[row] |= discourse_roles(document, row, place, **options)
        columns.append((len(places), dict(cells)))
    return columns


def transitions(columns, order, lengths=(2, 3), salience=2, all_nil=True):
    """Return the probability of each transition when the sentences stand in `order`."""
    counts = defaultdict(Counter)
    for frequency, cells in columns:
        prefix = "" if salience < 2 else "salient: " if frequency >= salience else "other: "
        column = [cells.get(row) or NIL for row in order]
        for length in lengths:
            group = counts[prefix, length]
            for start in range(len(column) - length + 1):
                for roles in product(*column[start : start + length]):
                    if all_nil or roles != NIL * length:
                        group[roles] += 1
    probabilities = {}
    for (prefix, _), group in counts.items():
        total = group.total()
        for roles, count in group.items():
            probabilities[prefix + " -> ".join(roles)] = count / total
    return probabilities


def leak_probe(document):
    links = {
        (max(s.sentence for s in relation.arg1), min(s.sentence for s in relation.arg2))
        for relation in document.relations
    }
    return sum((row, row + 1) in links for row in range(len(document)))
