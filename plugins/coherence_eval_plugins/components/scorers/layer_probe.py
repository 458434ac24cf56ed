"""The `layer-probe` scorer."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydantic import Field

from coherence_eval import Chain, Document, Features, FeatureScorer, IntArray, Layer, Mark, Relation

_FARTHEST = 4


class _Group(NamedTuple):
    """The sentences that one item of a layer touches. If `is_directed`, their order is its own."""

    label: str
    sentences: list[int]
    is_directed: bool


class LayerProbe(FeatureScorer):
    """Shows how far any one layer gives the order away. It reads none of the text's words.

    It learns how far apart the sentences of one chain, mark or value of a column usually stand,
    and whether each label tends to come early or late.
    """

    name = "layer-probe"

    layer: str = Field(default="coreference", min_length=1, description="The layer to probe.")

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        return frozenset({self.layer})

    def featurize(self, document: Document, orders: IntArray) -> Features:
        places = orders.argsort(axis=1)
        steps = np.arange(-_FARTHEST, _FARTHEST + 1)
        gaps: dict[str, list[IntArray]] = defaultdict(list)
        lateness: dict[str, list[IntArray]] = defaultdict(list)
        for label, sentences, is_directed in _groups(document, self.layer):
            own = places[:, sentences] if is_directed else np.sort(places[:, sentences])
            gaps[label if is_directed else ""].append(own[:, 1:] - own[:, :-1])
            if label:
                lateness[label].append(own)
        columns = {f"{label} late": np.hstack(own).mean(axis=1) for label, own in lateness.items()}
        for label, found in gaps.items():
            counts = (np.hstack(found).clip(-_FARTHEST, _FARTHEST)[..., None] == steps).sum(axis=1)
            columns |= {f"{label} {step:+}": own for step, own in zip(steps, counts.T, strict=True)}
        values = np.array([*columns.values()], dtype=np.float64).reshape(-1, len(orders)).T
        return Features(tuple(columns), values / max(1, len(document)))


def _groups(document: Document, layer: Layer) -> Iterator[_Group]:
    having: dict[str, list[int]] = defaultdict(list)
    for row, item in enumerate(document.layer(layer) or ()):
        if isinstance(item, Mark):
            yield _Group(item.label, [span.sentence for span in item.spans], True)
        elif isinstance(item, Chain):
            if len(sentences := {mention.sentence for mention in item.mentions}) > 1:
                yield _Group("", list(sentences), False)
        elif isinstance(item, Relation):
            yield _Group("", list({span.sentence for span in item.arg1 + item.arg2}), False)
        else:
            for value in set(item):
                having[str(value)].append(row)
    yield from (_Group(value, rows, False) for value, rows in sorted(having.items()))
