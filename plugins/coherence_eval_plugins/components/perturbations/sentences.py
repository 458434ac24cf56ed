"""The perturbations that add, take out or replace a whole sentence."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from coherence_eval import Document, Perturbation, Sentence
from coherence_eval_plugins.support.content_words import content_stems

_DRAWS_FOR_A_CANDIDATE = 50


class Intrusion(Perturbation):
    """Replaces a sentence, never the first, with one from another text."""

    name = "intrusion"

    candidates: int = Field(
        default=10,
        ge=1,
        le=1000,
        description="Of this many random sentences, the one most like the text in its words "
        "intrudes. More make it harder to notice.",
    )

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if len(document) < 2 or not others:
            return None
        own = {sentence.words for sentence in document.sentences}
        found: list[Sentence] = []
        for _ in range(_DRAWS_FOR_A_CANDIDATE * self.candidates):
            other = random.choice(others)
            if other.source != document.source and len(other) > 1:
                # An opening sentence would give itself away.
                sentence = random.choice(other.sentences[1:])
                found += [sentence] * (sentence.words not in own)
            if len(found) == self.candidates:
                break
        if not found:
            return None
        topic = frozenset().union(*map(content_stems, own))

        def likeness(sentence: Sentence) -> float:
            stems = content_stems(sentence.words)
            return len(stems & topic) / (len(stems) + 1)

        sentences = list(document.sentences)
        sentences[random.randrange(1, len(document))] = max(found, key=likeness)
        return sentences


class Deletion(Perturbation):
    """Takes out a sentence that has one before it and one after it."""

    name = "deletion"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if len(document) < 3:
            return None
        row = random.randrange(1, len(document) - 1)
        return document.sentences[:row] + document.sentences[row + 1 :]


class Repetition(Perturbation):
    """Says a sentence again, at once or later on."""

    name = "repetition"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if not len(document):
            return None
        row, sentences = random.randrange(len(document)), list(document.sentences)
        sentences.insert(random.randint(row + 1, len(document)), sentences[row])
        return sentences
