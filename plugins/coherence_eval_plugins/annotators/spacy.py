"""The `spacy` annotator."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from coherence_eval import Annotator, Document, Log, NameOrFolder, PluginError, Sentence

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class SpacyAnnotator(Annotator):
    """Tags and dependencies from a spaCy pipeline, for corpora without them.

    It keeps the corpus's words and sentences, and analyses each sentence alone.
    """

    name = "spacy"
    provides = frozenset({"tags", "dependencies"})
    automatic = True

    model: NameOrFolder = Field(
        default="en_core_web_sm", min_length=1, description="An installed pipeline, or its folder."
    )

    @property
    def made_for(self) -> str:  # type: ignore[override]
        return _load(self.model).lang or "xx"

    def check(self) -> None:
        if Path(self.model).is_dir():
            return
        try:
            version(self.model)
        except PackageNotFoundError:
            raise PluginError(
                f"the corpus lacks tags or dependencies, and the spaCy model {self.model!r} that "
                f"would add them is not installed; run `{Path(sys.executable).name} -m spacy "
                f"download {self.model}`, or install spacy-model-{self.model} from conda-forge"
            ) from None

    def versions(self) -> dict[str, str]:
        return {"spacy": version("spacy"), Path(self.model).name: _load(self.model).meta["version"]}

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        nlp = _load(self.model)
        wanting = dict.fromkeys(
            sentence
            for document in documents
            for sentence in document.sentences
            if sentence.tags is None or sentence.heads is None
        )
        analyses = nlp.pipe((_as_doc(sentence, nlp) for sentence in wanting), batch_size=128)
        done = {old: self._fill(old, doc) for old, doc in zip(wanting, analyses, strict=True)}
        for document in documents:
            yield replace(
                document, sentences=tuple(done.get(old, old) for old in document.sentences)
            )

    def _fill(self, sentence: Sentence, doc: "Doc") -> Sentence:
        if len(doc) != len(sentence.words) or not all(map(doc.has_annotation, ("POS", "DEP"))):
            raise PluginError(
                f"the spaCy model {self.model!r} must give tags and dependencies, and keep the "
                "words as they are; choose another as annotators.spacy.model"
            )
        if sentence.tags is None:
            sentence = replace(sentence, tags=tuple(sys.intern(token.pos_) for token in doc))
        if sentence.heads is None:
            sentence = replace(
                sentence,
                heads=tuple(-1 if token.head.i == token.i else token.head.i for token in doc),
                labels=tuple(sys.intern(token.dep_) for token in doc),
            )
        return sentence


@cache
def _load(model: str) -> "Language":
    import spacy

    try:
        return spacy.load(model, exclude=["ner", "lemmatizer", "senter"])
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise PluginError(f"cannot load the spaCy model {model!r}: {error}") from error


def _as_doc(sentence: Sentence, nlp: "Language") -> "Doc":
    from spacy.tokens import Doc

    # The last space is dropped because it tells whether another sentence followed.
    spaces = [*(sentence.spaces or [True] * len(sentence.words))[:-1], False]
    starts: list[bool | int | None] = [index == 0 for index in range(len(sentence.words))]
    return Doc(nlp.vocab, words=list(sentence.words), spaces=spaces, sent_starts=starts)
