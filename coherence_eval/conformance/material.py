"""What the checks run a component on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from coherence_eval.base.arrays import IntArray
from coherence_eval.base.log import Log
from coherence_eval.catalog.catalog import LAYER, Catalog
from coherence_eval.data.annotations import Chain, Mention
from coherence_eval.data.documents import Document, Sentence
from coherence_eval.data.grid import Grid
from coherence_eval.data.layers import ColumnLayer, MarkLayer
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.sources import Annotator, Reader
from coherence_eval.spec.checker import Checker
from coherence_eval.spec.corpus_table import build_corpus

_SENTENCES, _ORDERS = 6, 3
_ROLES = {"nsubj": "S", "obj": "O"}


def sample_documents(catalog: Catalog) -> list[Document]:
    """Return the openings of six texts. Their chains, names' types and ratings are made up."""
    return [
        replace(
            each,
            sentences=tuple(map(_with_types, each.sentences)),
            chains=tuple(Chain(word, own) for word, own in nouns(each).items() if own[1:]),
            genre=f"genre {number % 2}",
            split="train" if number < 4 else "test",
            fields={"coherence": number % 5 + 1},
        )
        for number, each in enumerate(
            own.select(range(_SENTENCES)) for own in _sample(catalog)[::8]
        )
    ]


def _sample(catalog: Catalog) -> list[Document]:
    corpus, _ = build_corpus({"name": "sample"}, Checker(catalog, Path()))
    return _read(corpus.reader) if corpus else []


@cache
def _read(reader: Reader) -> list[Document]:
    return list(reader.read(Log(quiet=True)))


def with_needs(
    component: Component, documents: Sequence[Document], catalog: Catalog
) -> Sequence[Document]:
    """Let any installed annotator that needs no options add what the component needs."""
    for layer in sorted(component.needs):
        if all(layer in each.layers for each in documents):
            continue
        offered = (each.value for each in catalog.offers(Annotator.kind))
        for schema in (each for each in offered if layer in each.provides):
            if not any(option.is_required() for option in schema.model_fields.values()):
                ready = with_needs(annotator := schema(), documents, catalog)
                documents = list(annotator.annotate(ready, Log(quiet=True)))
                break
    return documents


def _with_types(sentence: Sentence) -> Sentence:
    return replace(sentence, types=tuple("PERSON" * (t == "PROPN") for t in sentence.tags or ()))


def hollow_documents(component: Component, catalog: Catalog) -> list[Document]:
    """Return one with no sentence, one with one, and one whose sentences are full stops."""
    mark = Sentence((".",), tags=("PUNCT",), heads=(-1,), labels=("root",), types=("",))
    layers = [each.value for each in catalog.offers(LAYER) if each.name in component.needs]
    return [
        Document(
            name,
            (mark,) * size,
            relations=(),
            chains=(),
            open_layers={
                layer: (("_",),) * size if isinstance(layer, ColumnLayer) else ()
                for layer in layers
                if isinstance(layer, ColumnLayer | MarkLayer)
            },
        )
        for size, name in enumerate(("no-sentence", "one-sentence", "no-word"))
    ]


def orders_of(document: Document) -> IntArray:
    """Return the written order, its reverse, and shuffles."""
    written, generator = np.arange(len(document)), np.random.default_rng(0)
    shuffles = (generator.permutation(written) for _ in range(_ORDERS - 2))
    return np.array([written, written[::-1], *shuffles])


def nouns(document: Document) -> dict[str, tuple[Mention, ...]]:
    """Return the mentions of each noun or, where there are no tags, of each word."""
    found: dict[str, tuple[Mention, ...]] = {}
    for row, sentence in enumerate(document.sentences):
        for place, word in enumerate(map(str.lower, sentence.words)):
            if sentence.tags is None or sentence.tags[place] in ("NOUN", "PROPN"):
                found[word] = (*found.get(word, ()), Mention(row, place, place + 1, place))
    return dict(sorted(found.items()))


def grid_of(document: Document) -> Grid:
    def role(mention: Mention) -> str:
        labels = document.sentences[mention.sentence].labels
        return _ROLES.get(labels[mention.head], "X") if labels else "X"

    found = nouns(document)
    columns = [{m.sentence: frozenset({role(m)}) for m in own} for own in found.values()]
    grid = Grid.from_columns(len(document), list(found), list(map(len, found.values())), columns)
    return replace(grid, proper=(False,) * len(found), types=("",) * len(found))
