"""The `spacy` and `spacy-ner` annotators."""

import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from coherence_eval import Annotator, Document, Log, NameOrFolder, PluginError, Sentence
from coherence_eval_plugins.spacy_models import load_pipeline, require_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class _Pipeline(Annotator):
    """It keeps the corpus's words and sentences, and analyses each sentence alone."""

    automatic = True
    unused: ClassVar[tuple[str, ...]]

    model: NameOrFolder = Field(
        default="en_core_web_sm", min_length=1, description="An installed pipeline, or its folder."
    )

    @abstractmethod
    def _is_wanting(self, sentence: Sentence) -> bool: ...

    @abstractmethod
    def _fill(self, sentence: Sentence, doc: "Doc") -> Sentence: ...

    @property
    def made_for(self) -> str:  # type: ignore[override]
        return load_pipeline(self.model, self.unused).lang or "xx"

    def check(self) -> None:
        require_pipeline(self.model, f"the corpus lacks {' or '.join(sorted(self.provides))}")

    def versions(self) -> dict[str, str]:
        meta = load_pipeline(self.model, self.unused).meta
        return {"spacy": version("spacy"), Path(self.model).name: meta["version"]}

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        nlp = load_pipeline(self.model, self.unused)
        sentences = (sentence for document in documents for sentence in document.sentences)
        wanting = dict.fromkeys(filter(self._is_wanting, sentences))
        analyses = nlp.pipe((_as_doc(sentence, nlp) for sentence in wanting), batch_size=128)
        done = {old: self._fill(old, doc) for old, doc in zip(wanting, analyses, strict=True)}
        for document in documents:
            yield replace(
                document, sentences=tuple(done.get(old, old) for old in document.sentences)
            )

    def _require(self, sentence: Sentence, doc: "Doc", *attributes: str) -> None:
        if len(doc) != len(sentence.words) or not all(map(doc.has_annotation, attributes)):
            raise PluginError(
                f"the spaCy model {self.model!r} must give {' and '.join(sorted(self.provides))}, "
                f"and keep the words as they are; choose another as annotators.{self.name}.model"
            )


class SpacyAnnotator(_Pipeline):
    """Tags and dependencies from a spaCy pipeline, for corpora without them.

    It keeps the corpus's words and sentences, and analyses each sentence alone.
    """

    name = "spacy"
    provides = frozenset({"tags", "dependencies"})
    unused = ("ner", "lemmatizer", "senter")

    def _is_wanting(self, sentence: Sentence) -> bool:
        return sentence.tags is None or sentence.heads is None

    def _fill(self, sentence: Sentence, doc: "Doc") -> Sentence:
        self._require(sentence, doc, "POS", "DEP")
        if sentence.tags is None:
            sentence = replace(sentence, tags=tuple(sys.intern(token.pos_) for token in doc))
        if sentence.heads is None:
            sentence = replace(
                sentence,
                heads=tuple(-1 if token.head.i == token.i else token.head.i for token in doc),
                labels=tuple(sys.intern(token.dep_) for token in doc),
            )
        return sentence


class SpacyNer(_Pipeline):
    """Types of named entities from a spaCy pipeline, which reads each sentence alone."""

    name = "spacy-ner"
    provides = frozenset({"named-entities"})
    unused = ("tagger", "parser", "attribute_ruler", "lemmatizer", "senter")

    def _is_wanting(self, sentence: Sentence) -> bool:
        return sentence.types is None

    def _fill(self, sentence: Sentence, doc: "Doc") -> Sentence:
        self._require(sentence, doc, "ENT_IOB")
        return replace(sentence, types=tuple(sys.intern(token.ent_type_) for token in doc))


def _as_doc(sentence: Sentence, nlp: "Language") -> "Doc":
    from spacy.tokens import Doc

    # The last space is dropped because it tells whether another sentence followed.
    spaces = [*(sentence.spaces or [True] * len(sentence.words))[:-1], False]
    starts: list[bool | int | None] = [index == 0 for index in range(len(sentence.words))]
    return Doc(nlp.vocab, words=list(sentence.words), spaces=spaces, sent_starts=starts)
