"""`combine`: one ranker over the features of several models."""

from dataclasses import dataclass

import numpy as np

from coherence_eval.arrays import FloatArray, IntArray
from coherence_eval.components import Component, Ranker
from coherence_eval.documents import Document
from coherence_eval.features import Features, mean_norm, pair_differences
from coherence_eval.models import Model
from coherence_eval.training import Ranking, Training

Blocks = tuple[Features, ...]


@dataclass(frozen=True)
class CombinedModel(Model):
    parts: tuple[Model, ...]
    ranker: Ranker

    @property
    def components(self) -> tuple[Component, ...]:
        return (*(component for part in self.parts for component in part.components), self.ranker)

    def encode(self, document: Document, orders: IntArray) -> Blocks:
        blocks = (part.encode(document, orders) for part in self.parts)
        return tuple(
            Features(tuple([f"{number}: {name}" for name in block.names]), block.values)
            for number, block in enumerate(blocks, 1)
        )

    def fit(self, training: Training[Blocks]) -> Ranking[Blocks]:
        # Unscaled, the block with the longest differences drowns the others.
        scales = tuple(_unit_scale(training, index) for index in range(len(self.parts)))
        joined = training.expand(lambda blocks: [_join(blocks, scales)])
        return _CombinedRanking(self.ranker.fit(joined), scales)


@dataclass(frozen=True)
class _CombinedRanking:
    ranking: Ranking[Features]
    scales: tuple[float, ...]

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
