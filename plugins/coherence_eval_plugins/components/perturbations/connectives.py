"""The `connective-swap` perturbation."""

from collections.abc import Iterator, Sequence
from random import Random

from coherence_eval import Document, Perturbation, Sentence, Span
from coherence_eval_plugins.support.editing import with_words

# For each place in the grammar, the connectives of each meaning.
_ADVERBS = (
    "however, nevertheless, nonetheless, instead, on the other hand, in contrast, by contrast",
    "therefore, thus, consequently, as a result, hence",
    "moreover, furthermore, in addition, additionally, also, similarly, likewise",
    "for example, for instance",
    "meanwhile, afterwards, subsequently, later, then, finally",
    "previously, earlier",
)
_COORDINATORS = ("but, yet", "so")
_SUBORDINATORS = ("because", "although, even though, whereas", "unless")

_SUBJECTS = frozenset("i you he she it we they there the a an this".split())
# These are mostly something else where no comma follows: "later that day", "instead of".
_NEED_A_COMMA = frozenset({"later", "earlier", "instead", "in addition", "as a result", "also"})


def _swaps(meanings: Sequence[str]) -> dict[str, list[str]]:
    groups = [meaning.split(", ") for meaning in meanings]
    return {
        connective: [other for group in groups if group is not own for other in group]
        for own in groups
        for connective in own
    }


_ADVERB_SWAPS, _COORDINATOR_SWAPS = _swaps(_ADVERBS), _swaps(_COORDINATORS)
_SWAPS = _ADVERB_SWAPS | _COORDINATOR_SWAPS | _swaps(_SUBORDINATORS)
_MOST_WORDS = max(len(connective.split()) for connective in _SWAPS)


class ConnectiveSwap(Perturbation):
    """Replaces a connective with one that fits the grammar and means something else.

    "However" may become "Therefore", and "because" may become "although".
    """

    name = "connective-swap"
    made_for = "en"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if not (found := list(_connectives(document))):
            return None
        span, connective = random.choice(found)
        new = Sentence(tuple(random.choice(_SWAPS[connective]).split()))
        return with_words(document, span, new)


def _connectives(document: Document) -> Iterator[tuple[Span, str]]:
    for row, sentence in enumerate(document.sentences):
        words = [word.lower() for word in sentence.words]
        for start in range(len(words)):
            before = words[start - 1] if start else ""
            for end in range(start + 1, min(start + _MOST_WORDS + 1, len(words))):
                phrase = " ".join(words[start:end])
                if phrase in _SWAPS and _connects(before, phrase, words[end]):
                    yield Span(row, start, end), phrase


def _connects(before: str, phrase: str, after: str) -> bool:
    opens = before in ("", ";")
    if phrase in _ADVERB_SWAPS:
        return (opens and phrase not in _NEED_A_COMMA) or (
            after == "," and (opens or before == ",")
        )
    if phrase in _COORDINATOR_SWAPS:
        return (opens or before == ",") and after in _SUBJECTS
    return after != "of"
