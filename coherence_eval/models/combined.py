"""`combine`: one ranker over the features of several models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coherence_eval.base.arrays import Arrays, FloatArray, IntArray
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features, mean_norm, pair_differences
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.component import Component, dump_component
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.models.assembled import Assembled, Fitted, Part

Blocks = tuple[Features, ...]

_SCALES = "combine.scales"


@dataclass(frozen=True)
class CombinedModel(Assembled):
    members: tuple[Part, ...]
    ranker: Ranker

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.members

    @property
    def components(self) -> tuple[Component, ...]:
        return (*(component for part in self.parts for component in part.components), self.ranker)

    def with_parts(self, change: Callable[[Part], Part]) -> Assembled:
        return replace(self, members=tuple(map(change, self.parts)))

    def table(self) -> dict[str, Any]:
        parts = [part.table() for part in self.parts]
        return {"combine": parts, "ranker": dump_component(self.ranker)}

    def encode(self, document: Document, orders: IntArray) -> Blocks:
        return self._blocks(document, orders, {})

    def encode_many(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> list[Any]:
        at_once = {
            number: part.encode_many(documents, orders)
            for number, part in enumerate(self.parts)
            if not part.afresh
        }
        return [
            self._blocks(*each, {number: own[place] for number, own in at_once.items()})
            for place, each in enumerate(zip(documents, orders, strict=True))
        ]

    def _blocks(self, document: Document, orders: IntArray, known: dict[int, Features]) -> Blocks:
        # Parts that need the same annotators share their work.
        versions: dict[str, list[Document]] = {}
        for number, part in enumerate(self.parts):
            if part.afresh:
                if (key := repr(part.afresh)) not in versions:
                    versions[key] = part.afresh.versions(document, orders)
                known[number] = part.encode_versions(versions[key])
            elif number not in known:
                known[number] = part.encode(document, orders)
        return as_blocks([known[number] for number in range(len(self.parts))])

    def fit(self, training: Training[Blocks]) -> Ranking[Blocks]:
        # Unscaled, the block with the longest differences drowns the others.
        scales = tuple(_unit_scale(training, index) for index in range(len(self.parts)))
        joined = training.expand(lambda blocks: [_join(blocks, scales)])
        return _CombinedRanking(Fitted.to(joined, self.ranker), scales)

    def features(self, encoded: Blocks) -> Features:
        return _join(encoded, (1.0,) * len(encoded))

    def save(self, ranking: Any) -> Arrays:
        return {**ranking.ranking.arrays(), _SCALES: np.array(ranking.scales)}

    def load(self, arrays: Arrays) -> Ranking[Blocks]:
        if arrays[_SCALES].shape != (len(self.parts),):
            raise ValueError("its scales do not fit its parts")
        own = {name: array for name, array in arrays.items() if name != _SCALES}
        return _CombinedRanking(
            Fitted(self.ranker.load(own), self.ranker), tuple(map(float, arrays[_SCALES]))
        )


def as_blocks(parts: Sequence[Features]) -> Blocks:
    return tuple(
        Features(tuple([f"{number}: {name}" for name in own.names]), own.values)
        for number, own in enumerate(parts, 1)
    )


@dataclass(frozen=True)
class _CombinedRanking:
    ranking: Ranking[Features]
    scales: tuple[float, ...]

    @property
    def weights(self) -> dict[str, float] | None:
        """The weight of each of `features`, with its block's scale folded in."""
        own = getattr(self.ranking, "weights", None)
        return own and {
            name: weight * self.scales[int(name.partition(":")[0]) - 1]
            for name, weight in own.items()
        }

    def score(self, item: Blocks) -> FloatArray:
        return self.ranking.score(_join(item, self.scales))


def _unit_scale(training: Training[Blocks], index: int) -> float:
    _, differences = pair_differences(training.expand(lambda blocks: [blocks[index]]))
    return 1 / (mean_norm(differences) or 1)


def _join(blocks: Blocks, scales: tuple[float, ...]) -> Features:
    return Features(
        sum((block.names for block in blocks), ()),
        np.hstack([block.values * scale for block, scale in zip(blocks, scales, strict=True)]),
    )
