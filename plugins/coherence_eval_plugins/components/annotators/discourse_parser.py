"""The `discourse-parser` annotator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field

from coherence_eval import PARAGRAPHS, Document, Log, ModelError
from coherence_eval_plugins.components.annotators.learned import TrainableAnnotator
from coherence_eval_plugins.engines.annotating.weights import SHIPPED
from coherence_eval_plugins.engines.cohesion.model import shipped
from coherence_eval_plugins.engines.parsing.linker import NetworkLinker
from coherence_eval_plugins.engines.parsing.parser import Parser
from coherence_eval_plugins.engines.parsing.weights import Weights, save
from coherence_eval_plugins.engines.probe.base_model import BASE, base_folder
from coherence_eval_plugins.support.spacy_models import pipeline_versions

_EDITIONS = {1: "discourse-parser.zip", 2: "discourse-parser-2.zip"}


class DiscourseParser(TrainableAnnotator):
    """A shallow discourse parser for English, trained on GDTB.

    It finds explicit connectives with their senses and arguments, and the relation between
    neighbouring sentences. It works from spaCy's analysis of each sentence, never from gold layers.
    """

    name = "discourse-parser"
    provides = frozenset({"relations"})
    optional_layers = frozenset({PARAGRAPHS.name})
    former_defaults: ClassVar[Mapping[str, Any]] = {"edition": 1}

    edition: Literal[1, 2] = Field(
        default=2,
        description="Which shipped weights to use. The first edition sees no paragraphs, and is "
        "what `role-matrix` and the models that coh-eval 0.1.0 trained use.",
    )
    paragraphs: bool = Field(
        default=True, description="Read the paragraph breaks, where no sentence is reordered."
    )
    language_model: bool = Field(
        default=False,
        description="Also read the states of `lm-probe`'s language model, which must go over each "
        "order afresh. It is downloaded on first use.",
    )
    fill_gaps: bool = Field(
        default=True,
        description="Give all neighbours a relation, if only EntRel or NoRel, as the PDTB does "
        "within paragraphs. Without it, an entity that runs through them leaves no trace.",
    )

    @property
    def _path(self) -> Path:
        return self.weights or SHIPPED / _EDITIONS[self.edition]

    @property
    def _weights(self) -> Weights:
        return _load(self._path, self._path.stat().st_mtime_ns)

    @property
    def _parser(self) -> Parser:
        weights = self._weights
        linker = weights.with_language if self.language_model else weights.linker
        if linker is None:
            raise ModelError(
                f"{self._path.name} was trained without the language model; take the option off, "
                "or train with `--set language_model=true`"
            )
        return Parser(weights, linker, self.model, self.fill_gaps)

    def check(self) -> None:
        super().check()
        if self.weights:
            Weights.load(self.weights)
        if self.language_model:
            base_folder(BASE)

    def versions(self) -> dict[str, str]:
        return pipeline_versions(self.model) | {self.name: self._weights.checksum}

    def has_seen(self, document: Document) -> bool:
        reads_cohesion = isinstance(self._weights.linker, NetworkLinker)
        return document in self._weights.seen or (reads_cohesion and shipped().has_seen(document))

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        parsed = self._parser.parse([self._shown(d) for d in documents if d.relations is None])
        for document in documents:
            lacking = document.relations is None
            yield replace(document, relations=next(parsed)) if lacking else document

    def follows(self, document: Document) -> list[float]:
        return self._parser.follows(document)

    def learn(self, documents: Sequence[Document], out: Path) -> None:
        from coherence_eval_plugins.engines.parsing.training import train

        shown = list(map(self._shown, documents))
        arrays = train(shown, self.model, with_language=self.language_model)
        save(out, arrays, pipeline_versions(self.model))

    def _shown(self, document: Document) -> Document:
        return document if self.paragraphs else document.without({PARAGRAPHS.name})


@lru_cache(maxsize=4)
def _load(path: Path, _changed_at: int) -> Weights:
    return Weights.load(path)
