"""What the scorers over pretrained models share."""

from abc import abstractmethod
from collections.abc import Sequence
from importlib.metadata import version
from typing import ClassVar

import numpy as np
from pydantic import Field

from coherence_eval import Document, FloatArray, IntArray, Scorer
from coherence_eval_plugins.engines.neural.pretrained import Precision, require

Texts = Sequence[Sequence[str]]

# Past this, a document fills its own batches, and the results would not stay in memory.
_MOST_SENTENCES_AHEAD = 5_000


class PretrainedScorer(Scorer):
    made_for = "en"
    libraries: ClassVar[tuple[str, ...]] = ("transformers",)

    device: str = Field(default="cpu", description="Where torch runs it, such as 'cuda'.")
    precision: Precision = Field(
        default="float32",
        description="'bfloat16' moves scores a little. It is faster on processors that have it, "
        "and far slower on others. 'int8' is for the CPU, and ruins neural-blend's scores.",
    )

    @abstractmethod
    def score_texts(self, texts: Texts) -> Sequence[float]:
        """Return the score of each text, given as its sentences."""

    def check(self) -> None:
        require(self.device, self.precision, *self.libraries)

    def versions(self) -> dict[str, str]:
        return {name: version(name) for name in ("torch", *self.libraries)}

    def prepare(self, documents: Sequence[Document], orders: Sequence[IntArray]) -> None:
        if 0 < sum(own.size for own in orders) <= _MOST_SENTENCES_AHEAD:
            pairs = zip(documents, orders, strict=True)
            self.score_texts([text for each in pairs for text in in_orders(*each) if text])

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        if not len(document):
            return np.zeros(len(orders))
        return np.array(self.score_texts(in_orders(document, orders)), dtype=np.float64)


def in_orders(document: Document, orders: IntArray) -> Texts:
    texts = [sentence.text for sentence in document.sentences]
    return [[texts[row] for row in order] for order in orders.tolist()]
