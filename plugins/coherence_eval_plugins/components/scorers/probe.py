"""The scorers `probe`, which the default model is, and `probe-measures`."""

from collections.abc import Mapping, Sequence, Set
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from coherence_eval import (
    Assessment,
    Document,
    Features,
    FeatureScorer,
    FloatArray,
    InputPath,
    IntArray,
    Link,
    NameOrFolder,
    Ranking,
    Scorer,
    blocks,
    load_model,
)
from coherence_eval_plugins.engines.probe.assessing import assess, evidence, sentence_scores
from coherence_eval_plugins.engines.probe.base_model import BASE, base_folder
from coherence_eval_plugins.engines.probe.faults import TERMS
from coherence_eval_plugins.engines.probe.heads import SHIPPED, Heads, Measures, ScaleRanking
from coherence_eval_plugins.support.hub import revision_of


class Probing(BaseModel):
    """What the two scorers share: the base model and the detectors of faults."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    made_for: ClassVar[str | None] = "en"
    optional_layers: ClassVar[Set[str]] = frozenset({"blocks", "paragraphs"})
    defined_terms: ClassVar[Mapping[str, str]] = TERMS

    model: NameOrFolder = Field(
        default=BASE,
        min_length=1,
        description="The base model: its name on Hugging Face, or a folder with a copy.",
    )
    heads: InputPath | None = Field(
        default=None,
        description="A file from `scripts/train_probe.py`. Default: the shipped heads.",
    )
    device: str = Field(
        default="cpu",
        pattern=r"^(cpu|cuda(:\d+)?)$",
        description="'cpu', or a GPU such as 'cuda' or 'cuda:1', which needs onnxruntime-gpu.",
    )
    precision: Literal["int8", "float32"] | None = Field(
        default=None, description="Default: 'int8' on the CPU, and 'float32' on a GPU."
    )

    @property
    def loaded_heads(self) -> Heads:
        return Heads.open(self.heads or SHIPPED)

    def check(self) -> None:
        from coherence_eval_plugins.engines.probe.network import providers

        providers(self.device)
        Heads.open(self.heads or SHIPPED)
        base_folder(self.model)

    def versions(self) -> dict[str, str]:
        import onnxruntime

        return {
            "onnxruntime": onnxruntime.__version__,
            "tokenizers": version("tokenizers"),
            self.model: revision_of(base_folder(self.model)),
            "probe heads": self.loaded_heads.checksum,
        }

    def has_seen(self, document: Document) -> bool:
        return document in self.loaded_heads.seen

    def measures(self, document: Document, order: Sequence[int] | None = None) -> Measures:
        from coherence_eval_plugins.engines.probe.probing import measure, open_network

        precision = self.precision or ("int8" if self.device == "cpu" else "float32")
        network = open_network(base_folder(self.model), self.device, precision)
        rows = range(len(document)) if order is None else order
        texts = tuple(document.sentences[row].text for row in rows)
        return measure(network, self.loaded_heads, texts)


class Probe(Probing, Scorer):
    """Light heads on the inner states of a small language model, which reads the text once.

    It gives aspects and findings as well as a score. The model `lm-probe` is this, with
    percentiles.
    """

    name = "probe"

    relations: bool = Field(
        default=True,
        description="Whether an explanation's links get the role matrix's relations and entities, "
        "where spaCy's model is installed. They have no part in the score.",
    )

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        if not len(document):
            return np.zeros(len(orders))
        summaries = (self.measures(document, order).summary() for order in orders.tolist())
        return np.array(list(map(self.loaded_heads.scale.score, summaries)), dtype=np.float64)

    def assess(self, document: Document) -> Assessment | None:
        if not len(document):
            return None
        return assess(self.loaded_heads.scale, self.measures(document), blocks(document))

    def links(self, document: Document) -> Sequence[Link] | None:
        """A link gets its second sentence's part of the score, and a share of the first one's."""
        if len(document) < 2:
            return []
        scale, measures = self.loaded_heads.scale, self.measures(document)
        parts = sentence_scores(scale, measures) / len(document)
        shares = parts[1:] + parts[0] / (len(document) - 1)
        follows = 1 - scale.confidence(evidence(scale, measures))[1:]
        return [
            link.model_copy(update={"share": share, "follows": probability})
            for link, share, probability in zip(
                self._described(document), shares.tolist(), follows.tolist(), strict=True
            )
        ]

    def _described(self, document: Document) -> Sequence[Link]:
        if self.relations and find_spec("en_core_web_sm"):
            return load_model("role-matrix-2").score(document, explain=True).links or ()
        texts = [sentence.text for sentence in document.sentences]
        return [
            Link(
                position=row,
                first=texts[row - 1],
                second=texts[row],
                relation=None,
                connective=None,
                entities=[],
                share=0,
                follows=None,
                weak=False,
            )
            for row in range(1, len(texts))
        ]


class ProbeMeasures(Probing, FeatureScorer):
    """What `probe` measures in a text, for a ranker to weigh anew on your ratings or pairs."""

    name = "probe-measures"
    default_ranker = "probe-weights"

    def featurize(self, document: Document, orders: IntArray) -> Features:
        names = self.loaded_heads.scale.names
        if not len(document):
            return Features(names, np.zeros((len(orders), len(names))))
        rows = [self.measures(document, order).summary() for order in orders.tolist()]
        return Features(names, np.array(rows).reshape(-1, len(names)))

    def assess(self, document: Document, ranking: Ranking[Any]) -> Assessment | None:
        if not isinstance(ranking, ScaleRanking):
            return None
        return assess(ranking.scale, self.measures(document), blocks(document))
