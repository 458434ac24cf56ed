"""Measures for a layer that has none of its own. They go by its shape: a column, or marks."""

from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from itertools import chain
from typing import Any

from coherence_eval import Document, Layer, Mark, PluginError
from coherence_eval_plugins.commands.measures.measure import Measure, matches, means

_NAMES = ("precision", "recall", "F1")


def compare(layer: Layer, gold: Sequence[Document], parsed: Sequence[Document]) -> list[Measure]:
    pairs = [(_items(layer, a), _items(layer, b)) for a, b in zip(gold, parsed, strict=True)]
    example = next(chain.from_iterable(chain.from_iterable(pairs)), None)
    views: dict[str, Callable[[Sequence[Any]], Set[Hashable]]]
    if isinstance(example, Mark):
        views = {f"{layer}, spans": _spans, f"{layer}, labelled spans": set}
    else:
        name = f"{layer}, accuracy"
        return means([name], ((name, hit) for both in pairs for hit in _agreements(*both)))
    return means(
        (f"{view} {name}" for view in views for name in _NAMES),
        (t for view, of in views.items() for a, b in pairs for t in matches(view, of(a), of(b))),
    )


def _items(layer: Layer, document: Document) -> Sequence[Any]:
    if (items := document.layer(layer)) is None:
        raise PluginError(f"the annotator did not add the layer {layer!r} to {document.id}")
    if layer == "dependencies":  # A word is right if both its label and its head are.
        return [list(zip(s.labels or (), s.heads or (), strict=True)) for s in document.sentences]
    return items


def _agreements(gold: Sequence[Any], parsed: Sequence[Any]) -> Iterator[bool]:
    return (a == b for a, b in zip(chain(*gold), chain(*parsed), strict=True))


def _spans(marks: Sequence[Mark]) -> Set[Hashable]:
    return {mark.spans for mark in marks}
