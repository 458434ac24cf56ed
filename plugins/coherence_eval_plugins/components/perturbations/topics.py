"""The perturbations that lead a text away from its subject."""

from collections.abc import Iterable, Sequence
from random import Random

from pydantic import Field

from coherence_eval import Document, Perturbation, Sentence
from coherence_eval_plugins.support.content_words import content_stems

_FEWEST_SENTENCES = 4
_SENTENCES_IN_A_STEP = 2


class SecondHalf(Perturbation):
    """Replaces the second half with as many sentences from the inside of another text."""

    name = "second-half"

    candidates: int = Field(
        default=5,
        ge=1,
        le=1000,
        description="Of this many other texts, the one most like this in its words gives the "
        "half. More make it harder to notice.",
    )

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        size = len(document) // 2
        if len(document) < _FEWEST_SENTENCES or not (donors := _donors(document, others, size)):
            return None
        kept, halves = document.sentences[:-size], []
        for donor in random.choices(donors, k=self.candidates):
            start = random.randint(1, len(donor) - size)  # An opening would give itself away.
            halves.append(donor.sentences[start : start + size])
        topic = _stems(kept)
        return (*kept, *max(halves, key=lambda half: _share(_stems(half), topic)))


class TopicDrift(Perturbation):
    """Wanders off after the first third, two sentences at a time, through other texts.

    Each step takes up a word of the sentence before it, so that neighbours stay linked while the
    subject is lost.
    """

    name = "topic-drift"

    candidates: int = Field(
        default=100, ge=1, le=1000, description="The texts that are searched for each step."
    )

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        donors = _donors(document, others, _SENTENCES_IN_A_STEP)
        if len(document) < _FEWEST_SENTENCES or not donors:
            return None
        sentences = list(document.sentences[: max(2, len(document) // 3)])
        while len(sentences) < len(document):
            link, known = _stems(sentences[-1:]), {each.words for each in sentences}
            steps = [
                donor.sentences[row : row + _SENTENCES_IN_A_STEP]
                for donor in random.sample(donors, min(self.candidates, len(donors)))
                for row in range(1, len(donor) - 1)
                if known.isdisjoint(each.words for each in donor.sentences[row : row + 2])
            ]
            if not steps:
                return None
            sentences += max(steps, key=lambda step: _share(_stems(step[:1]), link))
        return sentences[: len(document)]


def _donors(document: Document, others: Sequence[Document], size: int) -> list[Document]:
    return [each for each in others if each.source != document.source and len(each) > size]


def _stems(sentences: Iterable[Sentence]) -> frozenset[str]:
    return frozenset().union(*(content_stems(each.words) for each in sentences))


def _share(own: frozenset[str], topic: frozenset[str]) -> float:
    return len(own & topic) / (len(own) + 5)  # Or a two-word sentence would always win.
