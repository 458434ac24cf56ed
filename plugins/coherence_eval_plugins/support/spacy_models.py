"""Finding, loading and running spaCy's pipelines."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

from coherence_eval import PluginError, Sentence
from coherence_eval_plugins.support.spelling import plain

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_MODEL = "en_core_web_sm"
UNUSED_FOR_SYNTAX = ("ner", "lemmatizer", "senter")
_SENTENCES_AT_ONCE = 128


def require_pipeline(model: str, reason: str) -> None:
    if Path(model).is_dir():
        return
    try:
        version(model)
    except PackageNotFoundError:
        raise PluginError(
            f"{reason}, and the spaCy model {model!r} is not installed; run "
            f"`{Path(sys.executable).name} -m spacy download {model}`, or install "
            f"spacy-model-{model} from conda-forge"
        ) from None


@cache
def load_pipeline(model: str, unused: tuple[str, ...]) -> "Language":
    import spacy

    try:
        return spacy.load(model, exclude=list(unused))
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise PluginError(f"cannot load the spaCy model {model!r}: {error}") from error


def pipeline_versions(model: str, unused: tuple[str, ...] = UNUSED_FOR_SYNTAX) -> dict[str, str]:
    meta = load_pipeline(model, unused).meta
    return {"spacy": version("spacy"), Path(model).name: meta["version"]}


def analyse(sentences: Sequence[Sentence], model: str) -> Iterator[Sentence]:
    """Yield the sentences with this model's tags and dependencies in place of any others."""
    wanting = [each for each in sentences if each.analyser != model]
    docs = run_pipeline(wanting, model, UNUSED_FOR_SYNTAX, ("POS", "DEP"))
    for sentence in sentences:
        if sentence.analyser == model:
            yield sentence
            continue
        tokens = list(next(docs))
        yield replace(
            sentence,
            tags=tuple(sys.intern(token.pos_) for token in tokens),
            fine_tags=tuple(sys.intern(token.tag_) for token in tokens),
            heads=tuple(-1 if token.head.i == token.i else token.head.i for token in tokens),
            labels=tuple(sys.intern(token.dep_) for token in tokens),
            analyser=model,
        )


def run_pipeline(
    sentences: Sequence[Sentence], model: str, unused: tuple[str, ...], attributes: Iterable[str]
) -> Iterator["Doc"]:
    """Analyse each sentence alone, with its words as they are."""
    nlp = load_pipeline(model, unused)
    docs = nlp.pipe((_as_doc(each, nlp) for each in sentences), batch_size=_SENTENCES_AT_ONCE)
    for sentence, doc in zip(sentences, docs, strict=True):
        if len(doc) != len(sentence.words) or not all(map(doc.has_annotation, attributes)):
            raise PluginError(
                f"the spaCy model {model!r} must give {' and '.join(attributes)}, and keep the "
                "words as they are; choose another as the annotator's `model`"
            )
        yield doc


def _as_doc(sentence: Sentence, nlp: "Language") -> "Doc":
    from spacy.tokens import Doc

    # The last space is dropped because it tells whether another sentence followed.
    spaces = [*(sentence.spaces or [True] * len(sentence.words))[:-1], False]
    starts: list[bool | int | None] = [index == 0 for index in range(len(sentence.words))]
    words = list(map(plain, sentence.words))
    return Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=starts)
