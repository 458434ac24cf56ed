"""The `spacy`, `spacy-ner` and `spacy-lemmas` annotators."""

import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from coherence_eval import Annotator, Document, Log, NameOrFolder, Sentence
from coherence_eval_plugins.support import spacy_models
from coherence_eval_plugins.support.layers import LEMMAS


class _Pipeline(Annotator):
    """It keeps the corpus's words and sentences, and analyses each sentence alone."""

    automatic = True
    unused: ClassVar[tuple[str, ...]]

    model: NameOrFolder = Field(
        default=spacy_models.DEFAULT_MODEL,
        min_length=1,
        description="An installed pipeline, or its folder.",
    )

    @property
    def made_for(self) -> str:  # type: ignore[override]
        return spacy_models.load_pipeline(self.model, self.unused).lang or "xx"

    def check(self) -> None:
        reason = f"the texts lack {' or '.join(sorted(self.provides))}"
        spacy_models.require_pipeline(self.model, reason)

    def versions(self) -> dict[str, str]:
        return spacy_models.pipeline_versions(self.model, self.unused)


class _InSentences(_Pipeline):
    @abstractmethod
    def _is_wanting(self, sentence: Sentence) -> bool: ...

    @abstractmethod
    def _fill(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]: ...

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        sentences = (sentence for document in documents for sentence in document.sentences)
        wanting = list(dict.fromkeys(filter(self._is_wanting, sentences)))
        done = dict(zip(wanting, self._fill(wanting), strict=True))
        for document in documents:
            yield replace(
                document, sentences=tuple(done.get(old, old) for old in document.sentences)
            )


class SpacyAnnotator(_InSentences):
    """Tags and dependencies from a spaCy pipeline, for corpora without them.

    It keeps the corpus's words and sentences, and analyses each sentence alone.
    """

    name = "spacy"
    provides = frozenset({"tags", "dependencies"})
    unused = spacy_models.UNUSED_FOR_SYNTAX

    def _is_wanting(self, sentence: Sentence) -> bool:
        return sentence.tags is None or sentence.heads is None

    def _fill(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        for old, new in zip(sentences, spacy_models.analyse(sentences, self.model), strict=True):
            if old.tags is not None:
                yield replace(old, heads=new.heads, labels=new.labels)
            elif old.heads is not None:
                yield replace(old, tags=new.tags, fine_tags=new.fine_tags)
            else:
                yield new


class SpacyNer(_InSentences):
    """Types of named entities from a spaCy pipeline, which reads each sentence alone."""

    name = "spacy-ner"
    provides = frozenset({"named-entities"})
    unused = ("tagger", "parser", "attribute_ruler", "lemmatizer", "senter")

    def _is_wanting(self, sentence: Sentence) -> bool:
        return sentence.types is None

    def _fill(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        docs = spacy_models.run_pipeline(sentences, self.model, self.unused, ("ENT_IOB",))
        for sentence, doc in zip(sentences, docs, strict=True):
            yield replace(sentence, types=tuple(sys.intern(token.ent_type_) for token in doc))


class SpacyLemmas(_Pipeline):
    """Lemmas from a spaCy pipeline, which reads each sentence alone."""

    name = "spacy-lemmas"
    provides = frozenset({LEMMAS.name})
    unused = ("parser", "ner", "senter")

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        for document in documents:
            if document.layer(LEMMAS.name) is None:
                sentences = document.sentences
                docs = spacy_models.run_pipeline(sentences, self.model, self.unused, ("LEMMA",))
                document = document.with_layer(LEMMAS, ([t.lemma_ for t in doc] for doc in docs))
            yield document
