"""Texts that a program hands over: strings, spaCy's `Doc`s and `Document`s."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, Literal

from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import Catalog
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.texts import Reading
from coherence_eval.running.text_readers import open_reader

Sentences = Literal["prose", "lines", "given"]


def is_a_doc(text: object) -> bool:
    """Say whether it is spaCy's `Doc` or `Span`, without importing spaCy."""
    return type(text).__module__.startswith("spacy.") and hasattr(text, "sents")


class Strings:
    def __init__(self, catalog: Catalog, sentences: Sentences = "prose") -> None:
        self._are_given = sentences == "given"
        self._reader = open_reader(
            catalog, "-", sentences="lines" if self._are_given else sentences
        )

    def reading(self, name: str, text: Any, log: Log) -> Reading:
        """A `Document` keeps its own id, and a `Doc` its own sentences if it has them."""
        if isinstance(text, Document):
            return Reading(text)
        bounds = None
        if is_a_doc(text):
            text = text.as_doc() if hasattr(text, "as_doc") else text
            if text.has_annotation("SENT_START"):
                bounds = [(each.start_char, each.end_char) for each in text.sents]
            text = text.text
        elif self._are_given and is_sentences(text):
            starts = accumulate((len(each) + 1 for each in text), initial=0)
            bounds = [(at, at + len(each)) for at, each in zip(starts, text, strict=False)]
            text = "\n".join(text)
        return self._reader.reading(name, text, log, bounds)


def is_sentences(text: object) -> bool:
    is_a_list = isinstance(text, Sequence) and not isinstance(text, str)
    return is_a_list and all(isinstance(each, str) for each in text)  # type: ignore[attr-defined]
