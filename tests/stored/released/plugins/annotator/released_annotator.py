"""A plugin of coh-eval: the annotator `released-annotator`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from coherence_eval import Annotator, Chain, Document, Log, Mention, hookimpl
from pydantic import Field


class ReleasedAnnotatorAnnotator(Annotator):
    """The simplest coreference: the same noun is the same thing."""

    name = "released-annotator"
    needs = frozenset({"tags"})
    provides = frozenset({"coreference"})

    mentions: int = Field(default=2, ge=1, description="The fewest mentions of a chain.")

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        for document in documents:
            has_its_own = document.chains is not None
            yield document if has_its_own else replace(document, chains=self._chains(document))

    def _chains(self, document: Document) -> tuple[Chain, ...]:
        found: dict[str, list[Mention]] = {}
        for row, sentence in enumerate(document.sentences):
            for place, tag in enumerate(sentence.tags or ()):
                if tag in ("NOUN", "PROPN"):
                    mention = Mention(row, place, place + 1, head=place)
                    found.setdefault(sentence.words[place].lower(), []).append(mention)
        return tuple(Chain(k, tuple(own)) for k, own in found.items() if len(own) >= self.mentions)


@hookimpl
def coh_eval_components() -> list[type]:
    return [ReleasedAnnotatorAnnotator]


@hookimpl
def coh_eval_interface() -> int:
    return 1
