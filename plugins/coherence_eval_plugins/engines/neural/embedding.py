"""Sentence embeddings, of sentences of any length."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers.utils.hub import cached_file

from coherence_eval import FloatArray, ModelError
from coherence_eval_plugins.engines.neural.pretrained import Precision, loading, own_code, source_of
from coherence_eval_plugins.engines.neural.token_reader import TokenReader, tokenize
from coherence_eval_plugins.engines.neural.windows import Tokens
from coherence_eval_plugins.support.once import loaded_once

_WITHOUT_OWN_WEIGHTS = ("Transformer", "Pooling", "Normalize")


class EmbeddingReader(TokenReader):
    def __init__(self, model: Any, device: str, precision: Precision) -> None:
        super().__init__(model.tokenizer, model, device, precision, model[0].auto_model.config)
        plain = model.tokenizer("a", add_special_tokens=False).input_ids
        marked = model.tokenizer("a").input_ids
        start = marked.index(plain[0])
        self._before, self._after = tuple(marked[:start]), tuple(marked[start + len(plain) :])

    def directions(self, sentences: Sequence[str]) -> dict[str, FloatArray]:
        """Return each sentence's unit vector. A long one gets the mean of its pieces'."""
        distinct = list(dict.fromkeys(sentences))
        pieces = list(map(self._pieces, tokenize(self.tokenizer, distinct, "")))
        values = self._read({row for own in pieces for row in own})
        sums = (np.sum([len(row) * values[row] for row in own], axis=0) for own in pieces)
        return {
            sentence: vector / (np.linalg.norm(vector) or 1)
            for sentence, vector in zip(distinct, sums, strict=True)
        }

    def _pieces(self, tokens: Tokens) -> list[Tokens]:
        size = self._room - len(self._before + self._after)
        starts = range(0, len(tokens), size)
        return [self._before + tokens[start : start + size] + self._after for start in starts]

    def _forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        vectors: torch.Tensor = self._network(inputs)["sentence_embedding"]
        return vectors


@loaded_once
def embedding_reader(name: str, device: str, precision: Precision) -> EmbeddingReader:
    with loading(name):
        source, revision = source_of(name, "modules.json")
        _refuse_code_and_pickles(name, source, revision)
        model = SentenceTransformer(
            source,
            revision=revision,
            device="cpu",
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )
        return EmbeddingReader(model.eval(), device, precision)


def _refuse_code_and_pickles(name: str, source: str, revision: str | None) -> None:
    """The library would fall back on a pickle for a layer that lies outside the transformer."""
    find = partial(
        cached_file, source, revision=revision, _raise_exceptions_for_missing_entries=False
    )
    listing = find("modules.json")
    for module in json.loads(Path(listing).read_bytes()) if listing else ():
        if not module["type"].startswith("sentence_transformers."):
            raise own_code(name)
        weights = f"{module['path']}/model.safetensors".lstrip("/")
        if not module["type"].endswith(_WITHOUT_OWN_WEIGHTS) and not find(weights):
            raise ModelError(f"the model {name} has no {weights}, and a pickle is never loaded")
