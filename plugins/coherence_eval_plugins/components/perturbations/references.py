"""The perturbations that leave a reader unsure who or what is meant."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random

from coherence_eval import Document, Perturbation, Sentence, Span
from coherence_eval_plugins.support.content_words import content_stems
from coherence_eval_plugins.support.editing import with_words

_DRAWS = 20
_PERSONS = (("he", "him", "his"), ("she", "her"), ("they", "them", "their"))
_DATES = frozenset(
    "January February March April May June July August September October November December "
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
)
_BEFORE_A_SUBJECT = frozenset(', " “ that when and but because while as after'.split())
_BEFORE_AN_OBJECT = frozenset("to with for by about against told tells asks asked".split())


class NameChange(Perturbation):
    """From one of its later mentions on, calls someone or something by another text's name."""

    name = "name-change"
    made_for = "en"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        names = dict(_names(document))
        first_rows = {word: span.sentence for span in reversed(names) for word in names[span]}
        later = [span for span, own in names.items() if first_rows[own[-1]] < span.sentence]
        if not later or not others:
            return None
        own_words = {word for each in document.sentences for word in each.words}
        for other in random.choices(others, k=_DRAWS):
            if new := [own[-1] for _, own in _names(other) if own[-1] not in own_words]:
                break
        else:
            return None
        first, name = random.choice(later), Sentence((random.choice(new),))
        for span in reversed(later):
            if span >= first and names[span][-1] == names[first][-1]:
                document = document.rewritten(with_words(document, span, name))
        return document.sentences


class LostAntecedent(Perturbation):
    """Leaves a pronoun with nothing to refer to.

    Where a name is first brought in, it puts a pronoun that the text has not used. In a text with
    no such name, it drops the sentences before one that opens with a pronoun.
    """

    name = "lost-antecedent"
    made_for = "en"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if choices := list(_pronouns_for_new_names(document)):
            span, pronoun = random.choice(choices)
            return with_words(document, span, Sentence((pronoun,)))
        pronouns = {word for person in _PERSONS for word in person} | {"it", "these", "those"}
        for row in range(1, len(document) - 1):
            if "".join(document.sentences[row].words[:1]).lower() in pronouns:
                return document.sentences[row:]
        return None


def _pronouns_for_new_names(document: Document) -> Iterator[tuple[Span, str]]:
    known: set[str] = set()
    for span, name in _names(document):
        is_new = known.isdisjoint(name)
        known.update(name)
        if not is_new:
            continue
        words = document.sentences[span.sentence].words
        before, after = ("", *words)[span.start], (*words, "")[span.end]
        used = {w.lower() for each in document.sentences[: span.sentence + 1] for w in each.words}
        for person in (each for each in _PERSONS[:2] if used.isdisjoint(each)):
            if (not before or before in _BEFORE_A_SUBJECT) and _may_be_verb(after):
                yield span, person[0]
            elif before in _BEFORE_AN_OBJECT and after[:1] not in ("'", "’", "-"):  # noqa: RUF001
                yield span, person[1]


def _may_be_verb(word: str) -> bool:
    return word.islower() and (word.endswith(("ed", "s")) or word in ("said", "had", "will"))


def _names(document: Document) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """Yield each run of words that the text never spells in lower case, and needs no tagger."""
    inside = {word for each in document.sentences for word in each.words[1:]}
    named = {
        word
        for word in inside - _DATES
        if word.isalpha() and word.istitle() and word.lower() not in inside
        if content_stems((word,))
    }
    for row, sentence in enumerate(document.sentences):
        start = 0
        for is_name, run in groupby(sentence.words, named.__contains__):
            words = tuple(run)
            if is_name:
                yield Span(row, start, start + len(words)), words
            start += len(words)
