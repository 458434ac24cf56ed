"""Entities as words that share a stem."""

from importlib.metadata import version
from typing import ClassVar

from pydantic import Field

from coherence_eval import Document, Entity, Extractor, Grid, Mention
from coherence_eval_plugins.support.spelling import stem


class _Stems(Extractor):
    needs = frozenset({"tags"})
    made_for = "en"
    tags: ClassVar[frozenset[str]]

    min_frequency: int = Field(default=1, ge=1, description="The fewest mentions of an entity.")

    def versions(self) -> dict[str, str]:
        return {"nltk": version("nltk")}

    def extract(self, document: Document) -> list[Entity]:
        wanted = self.tags
        found: dict[str, list[Mention]] = {}
        for row, sentence in enumerate(document.sentences):
            for place, tag in enumerate(sentence.tags or ()):
                if tag in wanted:
                    mention = Mention(row, place, place + 1, place)
                    found.setdefault(stem(sentence.words[place]), []).append(mention)
        fewest = self.min_frequency
        return [Entity(name, tuple(own)) for name, own in found.items() if len(own) >= fewest]


class StemmedPos(_Stems):
    """Nouns, proper nouns, verbs, adjectives and adverbs, grouped by their Porter stem."""

    name = "stemmed-pos"
    tags = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})


class Nouns(_Stems):
    """Nouns and proper nouns, grouped by their Porter stem."""

    name = "nouns"
    tags = frozenset({"NOUN", "PROPN"})
    suits_grids = True

    def trim(self, grid: Grid) -> Grid:
        return grid.keep(grid.frequencies >= self.min_frequency)


BY_STEM = {"nouns": Nouns(), "content": StemmedPos()}
