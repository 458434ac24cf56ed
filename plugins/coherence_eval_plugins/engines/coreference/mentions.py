"""A sentence's mentions as arrays, with all that concerns one of them alone."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coherence_eval_plugins.engines.annotating.notes import Notes
from coherence_eval_plugins.engines.coreference.phrases import KINDS, PERSONAL, Phrase, is_plural
from coherence_eval_plugins.engines.parsing.tree import SUBJECTS, Tree
from coherence_eval_plugins.support.spelling import stem
from coherence_eval_plugins.support.word_vectors import SIZE, Floats, word_vectors

ROLES = ("subject", "main subject", "dobj", "poss", "pobj", "appos", "attr", "conj", "other")
FORMS = ("pronoun", "name", "definite", "other")
_FORM_OF = dict.fromkeys((*PERSONAL, "this", "these"), 0) | {"name": 1, "name part": 1}
_FORM_OF |= dict.fromkeys(("the", "that", "owned"), 2)
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB"})
_LONGEST = 30

_SMALL = ("start", "end", "head", "above", "kind", "form", "role", "plural", "quoted", "reflexive")
_HASHES = ("key", "text", "core", "verb", "initials", "word")
_SETS = ("bit", "words", "modifiers", "names")
TRAITS = np.dtype(
    [*((name, np.int32) for name in _SMALL), *((name, np.uint64) for name in _HASHES + _SETS)]
)
"""A text is held as its hash, and a set of words as one of 64 bits for each. Mentions of one `key`
have the same head. `core` is the text up to the head, without determiners."""

Traits = NDArray[Any]


@lru_cache(maxsize=200_000)
def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def _bits(stems: Iterable[str]) -> int:
    return sum({1 << _hash(each) % 64 for each in stems})


def traits_of(notes: Notes, phrases: Sequence[Phrase]) -> Traits:
    tree = notes.tree
    quotes = list(accumulate(word == '"' for word in tree.words))
    return np.array([_traits(tree, each, quotes[each.head] % 2) for each in phrases], TRAITS)


def _traits(tree: Tree, phrase: Phrase, quoted: int) -> tuple[int, ...]:
    start, end, head, kind = phrase
    words, tags, above = tree.words, tree.tags, tree.heads[head]
    near = range(max(start, head - _LONGEST), min(end, head + _LONGEST))
    stems = {i: stem(words[i]) for i in near if tags[i] in _CONTENT or i == head}
    form = _FORM_OF.get(kind, 3)
    key = kind if not form else stems[head] + " and" * (kind == "several")
    names = [i for i in near if tags[i] == "PROPN"]
    role, is_reflexive = ROLES.index(_role(tree, head)), words[head].endswith(("self", "selves"))
    small = (start, end, head, above, KINDS.index(kind), form, role)
    flags = (is_plural(tree, phrase), quoted, is_reflexive)
    texts = (
        key,
        " ".join(stems.values()),
        " ".join(each for i, each in stems.items() if i <= head),
        stem(words[above]),
        "".join(words[i][0] for i in names) if len(names) > 1 else "",
        words[head].replace(".", ""),
    )
    modifiers = (each for i, each in stems.items() if i < head)
    telling = (each for i, each in stems.items() if i != head and tags[i] in ("PROPN", "NUM"))
    sets = ([stems[head]], stems.values(), modifiers, telling)
    return (*small, *flags, *map(_hash, texts), *map(_bits, sets))


def _role(tree: Tree, head: int) -> str:
    if (label := tree.labels[head]) in SUBJECTS:
        return "main subject" if tree.heads[head] == tree.root else "subject"
    return label if label in ROLES else "other"


def vectors_of(notes: Notes, phrases: Sequence[Phrase]) -> Floats:
    """Return the vectors of each one's head and first content word, which may tell a name's sex."""
    tree = notes.tree
    firsts = (
        next((i for i in range(each.start, each.head) if tree.tags[i] in _CONTENT), each.head)
        for each in phrases
    )
    both = zip((each.head for each in phrases), firsts, strict=True)
    return word_vectors(tree.words[i] for pair in both for i in pair).reshape(-1, 2 * SIZE)
