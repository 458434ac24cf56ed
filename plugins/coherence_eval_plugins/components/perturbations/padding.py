"""The perturbations that add words and no content."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from pydantic import Field

from coherence_eval import Document, Perturbation, Sentence
from coherence_eval_plugins.support.content_words import content_stems

_FEWEST_STEMS = 4
_LEAST_LIKENESS, _MOST_LIKENESS = 0.5, 0.9
_WORD = re.compile(r"(\w+(?:['’-]\w+)*|\S)(\s*)")  # noqa: RUF001


class Restatement(Perturbation):
    """Says a point again in other words, one to three sentences later.

    Where the corpus has other versions of the same source, such as several summaries, it borrows
    their wording of the point. Otherwise it turns the clauses round and swaps in synonyms.
    """

    name = "restatement"
    made_for = "en"

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        sentences = list(document.sentences)
        rows = [row for row, each in enumerate(sentences) if _has_a_point(each)]
        versions = [o for o in others if o.source == document.source and o.id != document.id]
        wordings = {each.words: each for version in versions for each in version.sentences}
        for each in sentences:
            wordings.pop(each.words, None)
        found = [
            (row, wording)
            for row in rows
            for wording in wordings.values()
            if _LEAST_LIKENESS <= _likeness(sentences[row], wording) <= _MOST_LIKENESS
        ] or [(row, new) for row in rows if (new := _reworded(sentences[row].text, random))]
        if not found:
            return None
        row, wording = random.choice(found)
        sentences.insert(row + random.choice((1, 1, 2, 3)), wording)
        return sentences


class Filler(Perturbation):
    """Replaces sentences, never the first, with fluent ones that say nothing."""

    name = "filler"
    made_for = "en"

    share: float = Field(
        default=0.3, gt=0, le=1, description="The share of the sentences that it replaces."
    )

    def damage(
        self, document: Document, others: Sequence[Document], random: Random
    ) -> Sequence[Sentence] | None:
        if len(document) < 2:
            return None
        subjects = [
            f"the {noun}"
            for each in document.sentences
            for (article, noun), after in zip(pairwise(each.words), each.words[2:], strict=False)
            if article.lower() == "the" and noun.isalpha() and not noun.endswith("s")
            if content_stems((noun,)) and not content_stems((after,))
        ]
        phrases = _phrases()["filler"] + _phrases()["filler_on_a_subject"] * bool(subjects)
        count = min(max(1, round(self.share * len(document))), len(document) - 1, len(phrases))
        start, sentences = random.randint(1, len(document) - count), list(document.sentences)
        for row, phrase in enumerate(random.sample(phrases, count), start):
            sentences[row] = _sentence(phrase.format(random.choice(subjects or [""])))
        return sentences


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = [each.split("/") for each in _phrases()["synonyms"].split(",")]
    groups = [[word.strip() for word in group] for group in groups]
    return {word: [each for each in group if each != word] for group in groups for word in group}


def _has_a_point(sentence: Sentence) -> bool:
    return len(content_stems(sentence.words)) >= _FEWEST_STEMS and sentence.text.endswith(".")


def _likeness(first: Sentence, second: Sentence) -> float:
    a, b = content_stems(first.words), content_stems(second.words)
    return 2 * len(a & b) / (len(a) + len(b))


def _reworded(text: str, random: Random) -> Sentence | None:
    body = text.removesuffix(".")
    opening = body.split()[0]
    if opening != "I" and not content_stems((opening,)):
        body = body[0].lower() + body[1:]
    turns = [
        (r"((?:in|on|at|after|before|when|if|while|because|although|as|by) [^,]+), (.+)", r"\2 \1"),
        (r"(.{20,}?),? ((?:because|when|after|before|while|if|although|during) [^,]+)", r"\2, \1"),
        (r"(.{20,}) ((?:in|on|at|for|with) [^,]{8,})", r"\2, \1"),
        (r"(.{30,}?), (?:and|but|which|who) .+", r"\1"),
    ]
    turned = [found.expand(new) for old, new in turns if (found := re.fullmatch(old, body))]
    changed = re.sub(
        r"[a-z]+",
        lambda word: random.choice(_synonyms().get(word[0], [word[0]])),
        random.choice(turned or [body]),
    )
    return None if changed == body else _sentence(changed + ".")


def _sentence(text: str) -> Sentence:
    words, spaces = zip(*_WORD.findall(text[0].upper() + text[1:]), strict=True)
    return Sentence(words, spaces=tuple(map(bool, spaces)))
