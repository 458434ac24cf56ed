"""The `blend` scorer, which the model `neural-blend` is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from coherence_eval import (
    Document,
    FloatArray,
    InputPath,
    IntArray,
    Link,
    NameOrFile,
    NameOrFolder,
    Scorer,
    load_model,
    written_order,
)
from coherence_eval_plugins.components.scorers.encoder import Encoder
from coherence_eval_plugins.components.scorers.language_model import DEFAULT_MODEL, LanguageModel
from coherence_eval_plugins.components.scorers.pretrained import PretrainedScorer, Texts, in_orders
from coherence_eval_plugins.components.scorers.trained import Trained

# In nats a token. Edited prose seldom passes these, and a text that repeats itself does.
_MOST_LIKELIHOOD, _MOST_GAIN = -2.0, 1.5


class Weights(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    encoder: float = Field(default=1, description="Of the encoder's mean probability.")
    likelihood: float = Field(default=1, description="Of the language model's likelihood.")
    gain: float = Field(default=0, description="Of its gain from context.")
    echo: float = Field(default=0, description="Of the gain that only copying explains.")
    role_matrix: float = Field(default=0, description="Of the role matrix's score.")
    constant: float = Field(default=0, description="It is added to every score.")


class Signals(NamedTuple):
    """Each has a value for each sentence, and these add up to the text's."""

    encoder: FloatArray
    likelihood: FloatArray
    gain: FloatArray
    echo: FloatArray


class Blend(PretrainedScorer):
    """A weighted sum of the encoder, the language model and the role matrix.

    The model `neural-blend` is this, with fitted weights and with percentiles.
    """

    name = "blend"
    libraries = Encoder.libraries

    encoder: NameOrFolder | None = Field(default=None, description="As `encoder`'s `model`.")
    adapter: InputPath | None = Field(default=None, description="As `encoder`'s `adapter`.")
    language_model: NameOrFolder = Field(
        default=DEFAULT_MODEL, min_length=1, description="As `language-model`'s `model`."
    )
    role_matrix: NameOrFile = Field(
        default="role-matrix",
        min_length=1,
        description="A trained model. It also finds the relations for `--explain`.",
    )
    weights: Weights = Weights()

    @property
    def _parts(self) -> tuple[Encoder, LanguageModel, Trained]:
        device, precision = self.device, self.precision
        return (
            Encoder(model=self.encoder, adapter=self.adapter, device=device, precision=precision),
            LanguageModel(model=self.language_model, device=device, precision=precision),
            Trained(model=self.role_matrix),
        )

    @property
    def _used(self) -> Sequence[Scorer]:
        return self._parts[: 3 if self.weights.role_matrix else 2]

    @property
    def reparses(self) -> bool:  # type: ignore[override]
        return bool(self.weights.role_matrix) and self._parts[2].reparses

    def check(self) -> None:
        for part in self._used:
            part.check()

    def versions(self) -> dict[str, str]:
        return {name: version for part in self._used for name, version in part.versions().items()}

    def has_seen(self, document: Document) -> bool:
        return any(part.has_seen(document) for part in self._used)

    def signals(self, texts: Texts) -> list[Signals]:
        encoder, language_model, _ = self._parts
        reader, window = language_model.reader, language_model.window
        columns = (encoder.reader.chances(texts), reader.alone(texts, window))
        found = []
        for (sums, sizes), chances, alone in zip(
            reader.in_place(texts, window), *columns, strict=True
        ):
            gains, shares = (sums - alone) / sizes, sizes / sizes.sum()
            later = np.append(0, sizes[1:] / sizes[1:].sum())  # The first sentence has no context.
            found.append(
                Signals(
                    encoder=chances / len(chances),
                    likelihood=shares * np.minimum(sums / sizes, _MOST_LIKELIHOOD),
                    gain=later * np.minimum(gains, _MOST_GAIN),
                    echo=later * np.maximum(gains - _MOST_GAIN, 0),
                )
            )
        return found

    def score_texts(self, texts: Texts) -> Sequence[float]:
        return [self._by_sentence(own).sum() + self.weights.constant for own in self.signals(texts)]

    def score(self, document: Document, orders: IntArray) -> FloatArray:
        scores = super().score(document, orders)
        if self.weights.role_matrix:
            scores += self.weights.role_matrix * self._parts[2].score(document, orders)
        return scores

    def links(self, document: Document) -> Sequence[Link] | None:
        """A link gets its second sentence's part, and an even share of what belongs to no link."""
        written = written_order(document)
        texts = in_orders(document, written)
        own = self._by_sentence(self.signals(texts)[0])[1:]
        shares = own + (self.score(document, written)[0] - own.sum()) / len(own)
        follows = self._parts[0].reader.chances(texts)[0][1:]
        described = load_model(self.role_matrix).score(document, explain=True).links or ()
        return [
            link.model_copy(update={"share": share, "follows": chance})
            for link, share, chance in zip(
                described, shares.tolist(), follows.tolist(), strict=True
            )
        ]

    def _by_sentence(self, signals: Signals) -> FloatArray:
        weights = [getattr(self.weights, name) for name in Signals._fields]
        return np.asarray(np.dot(weights, signals))
