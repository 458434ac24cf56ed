"""What each step from one sentence to the next adds to a text's score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from coherence_eval.base.arrays import written_order
from coherence_eval.data.annotations import Relation, Span
from coherence_eval.data.documents import Document
from coherence_eval.data.layers import RELATIONS
from coherence_eval.data.text_score import Link
from coherence_eval.data.training import Ranking
from coherence_eval.interfaces.model import Model
from coherence_eval.models.assembled import Assembled, Part

_WEAK_SHARE = 0.2
# A long text is worked on in passages, or the time would grow with the square of its length.
_LINKS_IN_PASSAGE, _MARGIN = 20, 2


def score_as_written(model: Model, ranking: Ranking[Any], document: Document) -> float:
    return float(ranking.score(model.encode(document, written_order(document)))[0])


def explain_links(
    model: Assembled,
    ranking: Ranking[Any],
    document: Document,
    score: float,
    follows: Sequence[float] | None,
) -> list[Link]:
    """Explain the score of a document that has all the layers that the model needs."""
    own = model.links(document)
    links = _measured_links(model, ranking, document, score, follows) if own is None else own
    if not links:
        return []
    strengths = [link.share if link.follows is None else link.follows for link in links]
    # A link is weak only beside a stronger one, so equal links are marked alike or not at all.
    weak_below = sorted(strengths)[min(ceil(_WEAK_SHARE * len(links)), len(links) - 1)]
    return [
        link.model_copy(update={"weak": strength < weak_below})
        for link, strength in zip(links, strengths, strict=True)
    ]


def _measured_links(
    model: Assembled,
    ranking: Ranking[Any],
    document: Document,
    score: float,
    follows: Sequence[float] | None,
) -> list[Link]:
    # Sharing out a linear model's terms would be exact, but finds a break no better than chance:
    # most of each term is the same in every order.
    measure = _relation_effects if RELATIONS.name in model.needs else _pair_scores
    effects = np.fromiter(measure(model, ranking, document), float)
    rest = score - effects.sum()
    shares = (effects + rest / len(effects)).tolist()
    rows = zip(_leading(document), _carried(model.parts, document), shares, strict=True)
    return [
        Link(
            position=row + 1,
            first=document.sentences[row].text,
            second=document.sentences[row + 1].text,
            relation=relations[0].senses[0] if relations else None,
            connective=_connective(relations[0], document) if relations else None,
            entities=entities,
            share=share,
            follows=follows[row] if follows else None,
            weak=False,
        )
        for row, (relations, entities, share) in enumerate(rows)
    ]


def _leading(document: Document) -> list[list[Relation]]:
    """Return what leads into each later sentence from any earlier one, explicit relations first."""
    leading: list[list[Relation]] = [[] for _ in document.sentences[1:]]
    for relation in sorted(document.relations or (), key=lambda each: each.type != "Explicit"):
        first, second = sorted((relation.arg1, relation.arg2))
        if first[-1].sentence < second[0].sentence:
            leading[second[0].sentence - 1].append(relation)
    return leading


def _relation_effects(model: Model, ranking: Ranking[Any], document: Document) -> Iterator[float]:
    """Yield how far the score falls when each link's relation is replaced by NoRel."""
    links = np.arange(len(document) - 1)
    for own in np.array_split(links, ceil(len(links) / _LINKS_IN_PASSAGE)):
        rows = range(max(own[0] - _MARGIN, 0), min(own[-1] + 2 + _MARGIN, len(document)))
        passage = document.select(rows)
        whole, leading = score_as_written(model, ranking, passage), _leading(passage)
        for row in (own - rows.start).tolist():
            cut = score_as_written(model, ranking, _unrelated(passage, row, leading[row]))
            yield (whole - cut) * len(passage) / len(document)


def _unrelated(document: Document, row: int, leading: Sequence[Relation]) -> Document:
    """Return the document with NoRel in place of the relations `leading` into the next sentence."""
    first, second = (Span(i, 0, len(document.sentences[i].words)) for i in (row, row + 1))
    kept = (each for each in document.relations or () if each not in leading)
    none = Relation(type="NoRel", senses=("NoRel",), arg1=(first,), arg2=(second,))
    return replace(document, relations=(*kept, none))


def _pair_scores(model: Model, ranking: Ranking[Any], document: Document) -> Iterator[float]:
    for row in range(len(document) - 1):
        pair = document.select([row, row + 1])
        yield score_as_written(model, ranking, pair) / (len(document) - 1)


def _carried(parts: Iterable[Part], document: Document) -> list[list[str]]:
    heads: list[set[int]] = [set() for _ in document.sentences]
    for maker in (part.maker for part in parts if part.maker):
        for entity in maker.entities(document):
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
