"""A plugin of coh-eval: the extractor `released-extractor`."""

from coherence_eval import Document, Entity, Extractor, Mention, hookimpl
from pydantic import Field


class ReleasedExtractorExtractor(Extractor):
    """Nouns that start alike are one entity, such as "baker" and "bakery"."""

    name = "released-extractor"
    needs = frozenset({"tags"})  # From the corpus, or else from spaCy.

    # Each field is an option: `coh-eval plugins released-extractor` lists it, and a spec can set it.
    letters: int = Field(default=5, ge=1, description="The first letters that must be the same.")

    def extract(self, document: Document) -> list[Entity]:
        # What is found must not depend on the order of the sentences. The tests check that.
        found: dict[str, list[Mention]] = {}
        for row, sentence in enumerate(document.sentences):
            for place, tag in enumerate(sentence.tags or ()):
                if tag in ("NOUN", "PROPN"):
                    start = sentence.words[place].lower()[: self.letters]
                    found.setdefault(start, []).append(Mention(row, place, place + 1, head=place))
        return [Entity(start, tuple(mentions)) for start, mentions in found.items()]


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedExtractorExtractor]


@hookimpl
def coh_eval_interface() -> int:
    return 1
