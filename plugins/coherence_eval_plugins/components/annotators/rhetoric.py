"""The `clause-splitter` and `rst-parser` annotators."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from coherence_eval import Document, Log, Mark, Span
from coherence_eval_plugins.components.annotators.learned import NetworkAnnotator
from coherence_eval_plugins.engines.annotating.network import Network
from coherence_eval_plugins.engines.annotating.notes import notes_on, once_each
from coherence_eval_plugins.engines.cohesion.model import shipped
from coherence_eval_plugins.engines.rhetoric.inputs import clause_bounds
from coherence_eval_plugins.engines.rhetoric.parser import TreeParser
from coherence_eval_plugins.support.layers import CLAUSES, RST


class ClauseSplitter(NetworkAnnotator):
    """Cuts English sentences into clauses: the elementary units of GUM's rhetorical trees."""

    name = "clause-splitter"
    provides = frozenset({CLAUSES.name})

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        from coherence_eval_plugins.engines.rhetoric.clauses import split

        networks = self._networks
        texts = iter(notes_on([d for d in documents if d.layer(CLAUSES.name) is None], self.model))
        for document in documents:
            if document.layer(CLAUSES.name) is None:
                found = once_each(next(texts), networks, partial(split, network=networks["starts"]))
                spans = (Span(row, *each) for row, bounds in enumerate(found) for each in bounds)
                document = document.with_layer(CLAUSES, (Mark("clause", (each,)) for each in spans))
            yield document

    def _train(self, documents: Sequence[Document]) -> Mapping[str, Network]:
        from coherence_eval_plugins.engines.rhetoric.clauses import train

        return {"starts": train(documents, self.model)}


class RstParser(NetworkAnnotator):
    """Joins the clauses of an English text into a rhetorical tree, with the relations of GUM.

    It sees no paragraph breaks.
    """

    name = "rst-parser"
    needs = frozenset({CLAUSES.name})
    provides = frozenset({RST.name})

    def has_seen(self, document: Document) -> bool:
        return super().has_seen(document) or shipped().has_seen(document)

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        wanting = [each for each in documents if each.layer(RST.name) is None]
        texts, clauses = notes_on(wanting, self.model), list(map(clause_bounds, wanting))
        trees = TreeParser(self._networks).parse(texts, clauses)
        for document in documents:
            lacks = document.layer(RST.name) is None
            yield document.with_layer(RST, next(trees)) if lacks else document

    def _train(self, documents: Sequence[Document]) -> Mapping[str, Network]:
        from coherence_eval_plugins.engines.rhetoric.training import train

        return train(documents, self.model)
