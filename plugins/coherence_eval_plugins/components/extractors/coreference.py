"""The `coreference` extractor."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import Field

from coherence_eval import Document, Entity, Extractor, Layer, Mention, Sentence
from coherence_eval_plugins.components.extractors.stems import BY_STEM
from coherence_eval_plugins.support.heads import head_of
from coherence_eval_plugins.support.spelling import stem


class Coreference(Extractor):
    """One entity for each coreference chain, named after its antecedent.

    Where the annotation marks no head word, the dependencies give it.
    """

    name = "coreference"

    resolve: bool = Field(
        default=False, description="Merge chains whose antecedents have the same text."
    )
    stems: Literal["none", "nouns", "content"] = Field(
        default="none",
        description="Join the chains with the entities of `nouns`, or with those of `stemmed-pos` "
        "for 'content'. A chain then adds its mentions to the stem of its commonest noun.",
    )
    min_frequency: int = Field(default=1, ge=1, description="The fewest mentions of an entity.")

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        return frozenset({"coreference", "dependencies", *["tags"] * (self.stems != "none")})

    def versions(self) -> dict[str, str]:
        return {} if self.stems == "none" else BY_STEM[self.stems].versions()

    def extract(self, document: Document) -> list[Entity]:
        groups: dict[tuple[str, int], set[Mention]] = {}
        for number, chain in enumerate(document.chains or ()):
            key = (chain.antecedent, -1 if self.resolve and chain.antecedent else number)
            groups.setdefault(key, set()).update(chain.mentions)
        sentences = document.sentences
        entities = [
            Entity(name, tuple([_with_head(m, sentences[m.sentence]) for m in sorted(mentions)]))
            for (name, _), mentions in groups.items()
        ]
        if self.stems != "none":
            entities = _joined(entities, BY_STEM[self.stems].extract(document), sentences)
        namesakes = Counter(name for name, _ in entities)

        def rank(entity: Entity) -> tuple[object, ...]:
            # Entities of one name go by their sentences' words, not by their place in the file.
            own = entity.mentions if namesakes[entity.name] > 1 else ()
            return entity.name, sorted([(sentences[m[0]].words, m[1:]) for m in own])

        return sorted((e for e in entities if len(e.mentions) >= self.min_frequency), key=rank)


def _with_head(mention: Mention, sentence: Sentence) -> Mention:
    if mention.head >= 0:
        return mention
    head = head_of(mention.start, mention.end, sentence.heads or (), sentence.labels or ())
    return mention._replace(head=head)


def _joined(
    chains: Iterable[Entity], stems: Iterable[Entity], sentences: Sequence[Sentence]
) -> list[Entity]:
    """Stems never merge with each other, so one wrong link cannot join two large entities."""
    by_stem = {name: {(m.sentence, m.head): m for m in own} for name, own in stems}
    nameless = []
    for chain in (each for each in chains if len(each.mentions) > 1):
        nouns = Counter(
            stem(sentences[row].words[head])
            for row, _, _, head in chain.mentions
            if (sentences[row].tags or ())[head] in BY_STEM["nouns"].tags
        )
        if nouns:
            name = min(nouns, key=lambda each: (-nouns[each], each))
            by_stem[name] = {(m.sentence, m.head): m for m in chain.mentions} | by_stem[name]
        else:
            nameless.append(chain)
    return [Entity(name, tuple(sorted(own.values()))) for name, own in by_stem.items()] + nameless
