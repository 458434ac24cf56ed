"""What the annotators that `train-parser` trains have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import Field

from coherence_eval import Annotator, Document, InputPath, NameOrFolder, Seen
from coherence_eval_plugins.engines.annotating.network import Network
from coherence_eval_plugins.engines.annotating.weights import SHIPPED, Networks, open_networks
from coherence_eval_plugins.support.spacy_models import (
    DEFAULT_MODEL,
    pipeline_versions,
    require_pipeline,
)


class TrainableAnnotator(Annotator):
    """It works from spaCy's analysis of each sentence, never from a corpus's tags."""

    automatic = True
    made_for = "en"

    weights: InputPath | None = Field(
        default=None, description="A file from `coh-eval train-parser`. Default: the shipped one."
    )
    model: NameOrFolder = Field(
        default=DEFAULT_MODEL, min_length=1, description="The spaCy pipeline, or its folder."
    )

    def check(self) -> None:
        require_pipeline(self.model, f"{self.name} reads spaCy's analysis")


class NetworkAnnotator(TrainableAnnotator):
    """All that it has learned is some networks."""

    @property
    def _networks(self) -> Networks:
        return open_networks(self.weights or SHIPPED / f"{self.name}.zip", self.name)

    @abstractmethod
    def _train(self, documents: Sequence[Document]) -> Mapping[str, Network]: ...

    def check(self) -> None:
        super().check()
        if self.weights:
            open_networks(self.weights, self.name)

    def versions(self) -> dict[str, str]:
        return pipeline_versions(self.model) | {self.name: self._networks.checksum}

    def has_seen(self, document: Document) -> bool:
        return document in self._networks.seen

    def learn(self, documents: Sequence[Document], out: Path) -> None:
        trained = Networks(self.name, self._train(documents), Seen.of(documents))
        trained.save(out, pipeline_versions(self.model))
