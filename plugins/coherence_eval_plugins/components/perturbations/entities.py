"""The `entity-swap` perturbation."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random

from coherence_eval import Document, Perturbation, Sentence, Span
from coherence_eval_plugins.support.editing import excerpt, with_words
from coherence_eval_plugins.support.spelling import stem


class EntitySwap(Perturbation):
    """Replaces a later mention of an entity with another entity of the same text.

    A name is replaced with a name or, where no name recurs, a noun with a noun.
    """

    name = "entity-swap"
    needs = frozenset({"tags"})

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        for tag in ("PROPN", "NOUN"):
            stems = dict(_mentions(document, tag))
            first_rows = {each: span.sentence for span in reversed(stems) for each in stems[span]}
            later = [
                span
                for span, own in stems.items()
                if any(first_rows[each] < span.sentence for each in own)
            ]
            random.shuffle(later)
            for span in later:
                if rivals := [each for each in stems if stems[each].isdisjoint(stems[span])]:
                    row, start, end = random.choice(rivals)
                    new = excerpt(document.sentences[row], start, end)
                    if tag == "NOUN" and not start:
                        new = Sentence(tuple(map(str.lower, new.words)), spaces=new.spaces)
                    return with_words(document, span, new)
        return None


def _mentions(document: Document, tag: str) -> Iterator[tuple[Span, frozenset[str]]]:
    """Yield each run of words with this tag, and its stems."""
    for row, sentence in enumerate(document.sentences):
        start = 0
        for own, run in groupby(sentence.tags or ()):
            end = start + len(list(run))
            if own == tag:
                yield Span(row, start, end), frozenset(map(stem, sentence.words[start:end]))
            start = end
