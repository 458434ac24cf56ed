"""What each step from one sentence to the next adds to a text's score."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any

import numpy as np

from coherence_eval.combined import CombinedModel, CombinedRanking, as_blocks
from coherence_eval.documents import Document, Relation
from coherence_eval.features import Features
from coherence_eval.models import GridModel, Model, OnGrid
from coherence_eval.scoring.records import Link
from coherence_eval.training import Ranking

_WEAK_SHARE = 0.2


def explain_links(model: Model, ranking: Ranking[Any], document: Document) -> list[Link]:
    """Explain the score of a document that has all the layers that the model needs."""
    parts = model.parts if isinstance(model, CombinedModel) else (model,)
    shares = _shares(parts, ranking, document) or _pair_scores(model, ranking, document)
    # A link is weak only beside a stronger one, so equal links are marked alike or not at all.
    weak_below = sorted(shares)[min(ceil(_WEAK_SHARE * len(shares)), len(shares) - 1)]
    rows = zip(document.relations_between(), _carried(parts, document), shares, strict=True)
    return [
        Link(
            position=row + 1,
            first=document.sentences[row].text,
            second=document.sentences[row + 1].text,
            relation=relations[0].senses[0] if relations else None,
            connective=_connective(relations[0], document) if relations else None,
            entities=entities,
            share=share,
            weak=share < weak_below,
        )
        for row, (relations, entities, share) in enumerate(rows)
    ]


def _shares(parts: Sequence[Model], ranking: Ranking[Any], document: Document) -> list[float]:
    """Part a linear model's score exactly. Return nothing for any other model."""
    combined = isinstance(ranking, CombinedRanking)
    if not hasattr(ranking.ranking if isinstance(ranking, CombinedRanking) else ranking, "weights"):
        return []
    blocks: list[Iterable[Features]] = []
    for part in parts:
        own = part.featurizer.by_link(part.grid(document)) if isinstance(part, GridModel) else None
        if own is None:
            return []
        blocks.append(own)
    links = (as_blocks(each) if combined else each[0] for each in zip(*blocks, strict=True))
    return [float(ranking.score(link)[0]) for link in links]


def _pair_scores(model: Model, ranking: Ranking[Any], document: Document) -> list[float]:
    pairs = (document.select([row, row + 1]) for row in range(len(document) - 1))
    return [float(ranking.score(model.encode(pair, np.array([[0, 1]])))[0]) for pair in pairs]


def _carried(parts: Iterable[Model], document: Document) -> list[list[str]]:
    heads: list[set[int]] = [set() for _ in document.sentences]
    for extractor in (part.maker.extractor for part in parts if isinstance(part, OnGrid)):
        for entity in extractor.extract(document):
            rows = {mention.sentence for mention in entity.mentions}
            for mention in (each for each in entity.mentions if each.sentence - 1 in rows):
                heads[mention.sentence].add(mention.head)
    return [
        list(dict.fromkeys(sentence.words[head] for head in sorted(own)))
        for sentence, own in zip(document.sentences[1:], heads[1:], strict=True)
    ]


def _connective(relation: Relation, document: Document) -> str | None:
    spans = relation.connective
    return " ".join(w for row, a, b in spans for w in document.sentences[row].words[a:b]) or None
