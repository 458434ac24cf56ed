"""The perturbations that break a sentence, as weak text generators do."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from coherence_eval import Document, Perturbation, Sentence, Span
from coherence_eval_plugins.support.editing import excerpt, with_words

_FEWEST_WORDS = 8
_KEPT_AT_EACH_END = 3


class Splice(Perturbation):
    """Joins the start of a sentence to the end of another sentence of the same text."""

    name = "splice"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if len(rows := _long_rows(document)) < 2:
            return None
        row, other = random.sample(rows, 2)
        sentence, donor = document.sentences[row], document.sentences[other]
        cut, start = (
            random.randint(_KEPT_AT_EACH_END, len(each.words) - _KEPT_AT_EACH_END)
            for each in (sentence, donor)
        )
        return with_words(document, Span(row, cut, len(sentence.words)), excerpt(donor, start))


class WordNoise(Perturbation):
    """Replaces some words, all over the text, with words from elsewhere in it."""

    name = "word-noise"

    rate: float = Field(default=0.08, gt=0, le=1, description="The share of words to replace.")

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        words = [list(sentence.words) for sentence in document.sentences]
        places = [
            (row, place)
            for row, own in enumerate(words)
            for place, word in enumerate(own)
            if place and word.isalpha()
        ]
        if len(places) < _FEWEST_WORDS:
            return None
        for row, place in random.sample(places, max(1, round(self.rate * len(places)))):
            other_row, other_place = random.choice(places)
            words[row][place] = document.sentences[other_row].words[other_place]
        pairs = zip(words, document.sentences, strict=True)
        return [Sentence(tuple(own), spaces=old.spaces) for own, old in pairs]


def _long_rows(document: Document) -> list[int]:
    return [row for row, each in enumerate(document.sentences) if len(each.words) >= _FEWEST_WORDS]
