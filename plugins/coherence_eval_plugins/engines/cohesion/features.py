"""What the network reads of each sentence, and of two together."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from coherence_eval_plugins.engines.annotating.notes import Notes
from coherence_eval_plugins.engines.parsing.neighbours import Profile, order_features, pair_features
from coherence_eval_plugins.support.word_vectors import Floats, ranks, word_vectors

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
_MOST_WORDS = 60
_USUAL_RANK, _COMMON_RANK = 300, 1000
_RARITIES = (100, 400, 1500, 5000, 15000)


class Gist:
    """`names` are a sentence's features. `meaning` is the mean vector of its content words."""

    def __init__(self, notes: Notes) -> None:
        tree = notes.tree
        self.profile = Profile(tree, ())
        places = [i for i, tag in enumerate(tree.tags) if tag in _CONTENT][:_MOST_WORDS]
        words = [tree.words[i] for i in places]
        rank = ranks(words)
        vectors = word_vectors(words)
        # A rare word says more of the subject than a common one.
        weights = np.array([(each + 1) / (each + _USUAL_RANK) for each in rank], np.float32)
        self.meaning = _unit(weights @ vectors)
        self.telling = vectors[weights > 0.3]
        self.rarity = {
            word: bisect_left(_RARITIES, own) for word, own in zip(words, rank, strict=True)
        }
        subject = tree.subject(tree.root)
        self.subject, verb = word_vectors([tree.words[subject], tree.words[tree.root]])
        self.vector = np.concatenate([self.meaning, self.subject, verb])
        self.names = [
            *self.profile.own,
            *(f"word {word}" for word, own in zip(words, rank, strict=True) if own < _COMMON_RANK),
            *(f"early {tree.words[i]}" for i in range(min(5, tree.size))),
            *(f"late {tree.fine_tags[i]}" for i in range(max(0, tree.size - 3), tree.size)),
            f"capital {notes.text[:1].isupper()} {notes.text.istitle()}",
        ]


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)


def pair_names(a: Gist, b: Gist) -> list[str]:
    return [
        *pair_features(a.profile, b.profile),
        *order_features(a.profile, b.profile),
        *_shared_words(a, b),
        f"alike {int(12 * float(a.meaning @ b.meaning))}",
        f"subjects alike {int(6 * float(a.subject @ b.subject))}",
        f"subject taken up {int(8 * float(a.meaning @ b.subject))}",
        *_nearest_words(a.telling, b.telling),
    ]


def _shared_words(a: Gist, b: Gist) -> list[str]:
    shared = sorted((a.rarity[word] for word in a.rarity.keys() & b.rarity.keys()), reverse=True)
    return [f"rarity {place} {each}" for place, each in enumerate(shared[:4])]


def _nearest_words(first: Floats, second: Floats) -> Sequence[str]:
    if not (len(first) and len(second)):
        return ()
    nearest = sorted((second @ first.T).max(axis=1).tolist(), reverse=True)
    kindred = [each for each in nearest if each < 0.95]
    return [
        f"nearest {int(15 * sum(nearest) / len(nearest))}",
        *(f"kin {place} {int(10 * each)}" for place, each in enumerate(kindred[:3])),
    ]
