"""`combine`: one ranker over the features of several models."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from coherence_eval.base.arrays import Arrays, FloatArray, IntArray
from coherence_eval.data.documents import Document
from coherence_eval.data.features import Features, mean_norm, pair_differences
from coherence_eval.data.training import Ranking, Training
from coherence_eval.interfaces.component import Component
from coherence_eval.interfaces.grid_parts import Ranker
from coherence_eval.interfaces.model import Model

Blocks = tuple[Features, ...]

_SCALES = "combine.scales"


@dataclass(frozen=True)
class CombinedModel(Model):
    parts: tuple[Model, ...]
    ranker: Ranker

    @property
    def components(self) -> tuple[Component, ...]:
        return (*(component for part in self.parts for component in part.components), self.ranker)

    def encode(self, document: Document, orders: IntArray) -> Blocks:
        return as_blocks(part.encode(document, orders) for part in self.parts)

    def fit(self, training: Training[Blocks]) -> Ranking[Blocks]:
        # Unscaled, the block with the longest differences drowns the others.
        scales = tuple(_unit_scale(training, index) for index in range(len(self.parts)))
        joined = training.expand(lambda blocks: [_join(blocks, scales)])
        return _CombinedRanking(self.ranker.fit(joined), scales)

    def save(self, ranking: Any) -> Arrays:
        return {**self.ranker.save(ranking.ranking), _SCALES: np.array(ranking.scales)}

    def load(self, arrays: Arrays) -> Ranking[Blocks]:
        if arrays[_SCALES].shape != (len(self.parts),):
            raise ValueError("its scales do not fit its parts")
        own = {name: array for name, array in arrays.items() if name != _SCALES}
        return _CombinedRanking(self.ranker.load(own), tuple(map(float, arrays[_SCALES])))


@dataclass(frozen=True)
class _CombinedRanking:
    ranking: Ranking[Features]
    scales: tuple[float, ...]

    def score(self, item: Blocks) -> FloatArray:
        return self.ranking.score(_join(item, self.scales))


def as_blocks(parts: Iterable[Features]) -> Blocks:
    return tuple(
        Features(tuple([f"{number}: {name}" for name in part.names]), part.values)
        for number, part in enumerate(parts, 1)
    )


def _unit_scale(training: Training[Blocks], index: int) -> float:
    _, differences = pair_differences(training.expand(lambda blocks: [blocks[index]]))
    return 1 / (mean_norm(differences) or 1)


def _join(blocks: Blocks, scales: tuple[float, ...]) -> Features:
    return Features(
        sum((block.names for block in blocks), ()),
        np.hstack([block.values * scale for block, scale in zip(blocks, scales, strict=True)]),
    )
