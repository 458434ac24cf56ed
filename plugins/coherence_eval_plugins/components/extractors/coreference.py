"""The `coreference` extractor."""

from pydantic import Field

from coherence_eval import Document, Entity, Extractor, Mention, Sentence

_NEVER_A_HEAD = frozenset({"punct", "det", "case", "cc", "dep"})


class Coreference(Extractor):
    """One entity for each coreference chain, named after its antecedent.

    Where the annotation marks no head word, the dependencies give it.
    """

    name = "coreference"
    needs = frozenset({"coreference", "dependencies"})

    resolve: bool = Field(
        default=False, description="Merge chains whose antecedents have the same text."
    )
    min_frequency: int = Field(default=1, ge=1, description="The fewest mentions of an entity.")

    def extract(self, document: Document) -> list[Entity]:
        groups: dict[tuple[str, int], set[Mention]] = {}
        for number, chain in enumerate(document.chains or ()):
            key = (chain.antecedent, -1 if self.resolve and chain.antecedent else number)
            groups.setdefault(key, set()).update(chain.mentions)
        sentences = document.sentences
        entities = [
            Entity(name, tuple(_with_head(m, sentences[m.sentence]) for m in sorted(mentions)))
            for (name, _), mentions in groups.items()
            if len(mentions) >= self.min_frequency
        ]
        # Entities of one name go by their sentences' words, not by their place in the file.
        return sorted(
            entities,
            key=lambda e: (e.name, sorted((sentences[m[0]].words, m[1:]) for m in e.mentions)),
        )


def _with_head(mention: Mention, sentence: Sentence) -> Mention:
    if mention.head >= 0:
        return mention
    span = range(mention.start, mention.end)
    heads, labels = sentence.heads or (), sentence.labels or ()
    tops = [place for place in span if heads[place] not in span]
    head = min(tops, key=lambda place: labels[place] in _NEVER_A_HEAD, default=span[-1])
    return mention._replace(head=head)
