"""The `coreference-resolver` annotator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from coherence_eval import Document, Log
from coherence_eval_plugins.components.annotators.learned import NetworkAnnotator
from coherence_eval_plugins.engines.annotating.network import Network
from coherence_eval_plugins.engines.annotating.notes import notes_on


class CoreferenceResolver(NetworkAnnotator):
    """Finds the mentions of one thing in English text, such as "Anna Holt" and "she".

    It was trained on GUM and, as there, a thing that is mentioned once has a chain of its own.
    """

    name = "coreference-resolver"
    provides = frozenset({"coreference"})

    pronouns_only: bool = Field(
        default=False,
        description="Link only personal pronouns to what they stand for, and give no other chain, "
        "much as the BBN corpus does.",
    )

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        from coherence_eval_plugins.engines.coreference.resolver import Resolver

        texts = notes_on([each for each in documents if each.chains is None], self.model)
        chains = Resolver(self._networks).resolve(texts, pronouns_only=self.pronouns_only)
        for document in documents:
            yield replace(document, chains=next(chains)) if document.chains is None else document

    def _train(self, documents: Sequence[Document]) -> Mapping[str, Network]:
        from coherence_eval_plugins.engines.coreference.training import train

        return train(documents, self.model)
