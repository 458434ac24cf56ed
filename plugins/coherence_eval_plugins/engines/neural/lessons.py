"""Short passages to learn from, intact or damaged, with a verdict on each sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import NamedTuple

from coherence_eval import Document, Perturbation, Sentence

_MOST_WORDS = 170
_SHARES = {"intact": 22, "shuffle": 22, "extract": 17, "move": 7, "perturb": 32}
_FROM_THE_TOP = 0.4
_CASE_OFF, _SPACING_OFF = 0.35, 0.2


class Lesson(NamedTuple):
    """`fits` says whether each sentence was written to stand where it does. None: who can say?"""

    sentences: list[str]
    fits: list[bool | None]


def lessons(
    documents: Sequence[Document], perturbations: Sequence[Perturbation], random: Random
) -> Iterator[Lesson]:
    """Yield lessons without end. Each sentence of the corpus is about as likely as any other."""
    reach = list(accumulate(map(len, documents)))
    while True:
        (document,) = random.choices(documents, cum_weights=reach)
        (kind,) = random.choices(list(_SHARES), list(_SHARES.values()))
        rows = _passage(document, random)
        sentences: Sequence[Sentence] | None
        if kind == "perturb":
            passage = replace(document, sentences=document.sentences[rows.start : rows.stop])
            sentences = random.choice(perturbations).damage(passage, documents, random)
        else:
            sentences = [document.sentences[row] for row in reorder(kind, rows, document, random)]
        if sentences and len(sentences) > 1:
            yield Lesson(as_systems_write(sentences, random), _verdicts(sentences, document))


def as_systems_write(sentences: Sequence[Sentence], random: Random) -> list[str]:
    """Return the sentences' texts, now and then tokenised or with no capital but the first."""
    spaced = random.random() < _SPACING_OFF
    texts = [" ".join(each.words) if spaced else each.text for each in sentences]
    if random.random() < _CASE_OFF:
        return list(map(str.capitalize if random.random() < 0.7 else str.lower, texts))
    return texts


def _passage(document: Document, random: Random) -> range:
    size = min(len(document), random.choice((2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 8, 12)))
    start = 0 if random.random() < _FROM_THE_TOP else random.randint(0, len(document) - size)
    words = accumulate(len(each.words) for each in document.sentences[start : start + size])
    return range(start, start + max(min(2, size), sum(count <= _MOST_WORDS for count in words)))


def reorder(kind: str, rows: range, document: Document, random: Random) -> list[int]:
    order = list(rows)
    if kind == "shuffle":
        random.shuffle(order)
    elif kind == "move":
        moved = order.pop(random.randrange(len(order)))
        order.insert(random.randint(0, len(order)), moved)
    elif kind == "extract":  # As an extractive summary: in order, with gaps.
        wider = range(rows.start, min(rows.start + 3 * len(rows), len(document)))
        order = sorted(random.sample(wider, max(min(2, len(rows)), min(len(rows), len(wider) - 2))))
    return order


def _verdicts(sentences: Sequence[Sentence], document: Document) -> list[bool | None]:
    written = [each.words for each in document.sentences]
    known, neighbours = set(written), set(zip([(), *written], written, strict=False))
    given = [each.words for each in sentences]
    fits: list[bool | None] = []
    for row, (before, words) in enumerate(zip([(), *given], given, strict=False)):
        if words not in known:
            fits.append(False)
        elif before and before not in known:
            fits.append(None)
        else:
            said_before = given[: row + 1].count(words) > written.count(words)
            fits.append((before, words) in neighbours and not said_before)
    return fits
