"""What the annotators have worked out about each sentence, kept for as long as it exists.

So a sentence is analysed once for all annotators, orders and models.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from coherence_eval import Document, Sentence
from coherence_eval_plugins.engines.parsing.tree import Tree
from coherence_eval_plugins.support.spacy_models import analyse

T = TypeVar("T")

_SERIALS = count()


class Notes:
    """`tree` is spaCy's analysis. `heads` and `labels` are the sentence's own, if it has any."""

    def __init__(self, sentence: Sentence, analysed: Sentence) -> None:
        self.serial, self.tree = next(_SERIALS), Tree(analysed)
        self.words, self.text = sentence.words, sentence.text
        parsed = analysed if sentence.heads is None else sentence
        self.heads, self.labels = parsed.heads or (), parsed.labels or ()
        self.found: dict[Hashable, Any] = {}


_KEPT: dict[str, WeakKeyDictionary[Sentence, Notes]] = defaultdict(WeakKeyDictionary)


def notes_on(documents: Sequence[Document], model: str) -> list[list[Notes]]:
    kept = _KEPT[model]
    # The orders of a document share their sentences, and hashing one is slow.
    sentences = {id(each): each for document in documents for each in document.sentences}
    known = {each: kept.get(each) for each in sentences.values()}
    new = [each for each, notes in known.items() if notes is None]
    for sentence, analysed in zip(new, analyse(new, model), strict=True):
        known[sentence] = kept[sentence] = Notes(sentence, analysed)
    found = {key: notes for key, each in sentences.items() if (notes := known[each])}
    return [[found[id(each)] for each in document.sentences] for document in documents]


def once_each(
    sentences: Iterable[Notes], key: Hashable, work: Callable[[Sequence[Notes]], Iterable[T]]
) -> list[T]:
    """Return what `work` makes of each sentence. It gets only those that it has not met."""
    sentences = list(sentences)
    if new := list(dict.fromkeys(each for each in sentences if key not in each.found)):
        for notes, found in zip(new, work(new), strict=True):
            notes.found[key] = found
    return [each.found[key] for each in sentences]


Pair = tuple[Notes, Notes]

_PAIRS_AT_ONCE = 2000


def once_a_pair(
    pairs: Iterable[Pair], key: Hashable, work: Callable[[Sequence[Pair]], Iterable[T]]
) -> list[T]:
    """As `once_each`, for ordered pairs. The second sentence keeps what is found."""
    stores = [(pair, pair[1].found.setdefault(key, {})) for pair in pairs]
    new = list(dict.fromkeys(pair for pair, store in stores if pair[0].serial not in store))
    for start in range(0, len(new), _PAIRS_AT_ONCE):
        batch = new[start : start + _PAIRS_AT_ONCE]
        for (first, second), found in zip(batch, work(batch), strict=True):
            second.found[key][first.serial] = found
    return [store[pair[0].serial] for pair, store in stores]
