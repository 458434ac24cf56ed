"""The `embedding-cosine` scorer."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from pydantic import Field

from coherence_eval import NameOrFolder
from coherence_eval_plugins.components.scorers.pretrained import PretrainedScorer, Texts

if TYPE_CHECKING:
    from coherence_eval_plugins.engines.neural.embedding import EmbeddingReader


class EmbeddingCosine(PretrainedScorer):
    """The mean cosine of neighbouring sentences' embeddings. A text and its reverse tie."""

    name = "embedding-cosine"
    libraries = ("transformers", "sentence_transformers")

    model: NameOrFolder = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        min_length=1,
        description="A sentence-transformers model: its name on Hugging Face, or its folder.",
    )

    @property
    def _reader(self) -> "EmbeddingReader":
        from coherence_eval_plugins.engines.neural.embedding import embedding_reader

        return embedding_reader(self.model, self.device, self.precision)

    def versions(self) -> dict[str, str]:
        return super().versions() | {self.model: self._reader.revision}

    def score_texts(self, texts: Texts) -> Sequence[float]:
        vectors = self._reader.directions([sentence for text in texts for sentence in text])
        return [
            sum(float(vectors[a] @ vectors[b]) for a, b in pairwise(text)) / max(1, len(text) - 1)
            for text in texts
        ]
