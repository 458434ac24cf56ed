"""The `discourse-parser` annotator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from coherence_eval import Annotator, Document, InputPath, Log, NameOrFolder
from coherence_eval_plugins.engines.parsing.parser import Parser
from coherence_eval_plugins.engines.parsing.training import train
from coherence_eval_plugins.engines.parsing.weights import Weights
from coherence_eval_plugins.support.spacy_models import (
    DEFAULT_MODEL,
    pipeline_versions,
    require_pipeline,
)

_SHIPPED = Path(__file__).parents[2] / "weights" / "discourse-parser.zip"


class DiscourseParser(Annotator):
    """A shallow discourse parser for English, trained on GDTB.

    It finds explicit connectives with their senses and arguments, and the relation between
    neighbouring sentences. It works from spaCy's analysis of each sentence, never from gold layers.
    """

    name = "discourse-parser"
    provides = frozenset({"relations"})
    automatic = True
    made_for = "en"

    weights: InputPath | None = Field(
        default=None, description="A file from `coh-eval train-parser`. Default: the shipped one."
    )
    model: NameOrFolder = Field(
        default=DEFAULT_MODEL, min_length=1, description="The spaCy pipeline, or its folder."
    )
    fill_gaps: bool = Field(
        default=True,
        description="Give all neighbours a relation, if only EntRel or NoRel, as the PDTB does "
        "within paragraphs. Without it, an entity that runs through them leaves no trace.",
    )

    @property
    def _parser(self) -> Parser:
        path = self.weights or _SHIPPED
        return _load(path, path.stat().st_mtime_ns, self.model)

    def check(self) -> None:
        require_pipeline(self.model, "the discourse parser reads spaCy's analysis")
        if self.weights:
            Weights.load(self.weights)

    def versions(self) -> dict[str, str]:
        return pipeline_versions(self.model) | {self.name: self._parser.weights.checksum}

    def has_seen(self, document: Document) -> bool:
        return document in self._parser.weights.seen

    def annotate(self, documents: Sequence[Document], log: Log) -> Iterator[Document]:
        parsed = self._parser.parse([d for d in documents if d.relations is None], self.fill_gaps)
        for document in documents:
            lacking = document.relations is None
            yield replace(document, relations=next(parsed)) if lacking else document

    def follows(self, document: Document) -> list[float]:
        return self._parser.follows(document)

    def learn(self, documents: Sequence[Document], out: Path) -> None:
        train(documents, self.model).save(out, pipeline_versions(self.model))


@lru_cache(maxsize=4)
def _load(path: Path, _changed_at: int, model: str) -> Parser:
    return Parser(Weights.load(path), model)
