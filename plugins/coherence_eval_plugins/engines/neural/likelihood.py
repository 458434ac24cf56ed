"""A causal language model's probability of each sentence, in its place and alone."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch

from coherence_eval import FloatArray, ModelError
from coherence_eval_plugins.engines.neural.pretrained import Precision, load_network
from coherence_eval_plugins.engines.neural.token_reader import TokenReader, tokenize
from coherence_eval_plugins.engines.neural.windows import Tokens, cut_windows
from coherence_eval_plugins.support.once import loaded_once

Texts = Sequence[Sequence[str]]


class LikelihoodReader(TokenReader):
    def __init__(self, tokenizer: Any, network: Any, device: str, precision: Precision) -> None:
        opening = tokenizer.bos_token_id
        self._opening = (tokenizer.eos_token_id if opening is None else opening,)
        if precision != "float32" and network.config.model_type == "gpt2":
            # Its logits lie near -100, where rounding is coarse. A shift changes no probability.
            head = network.get_output_embeddings()
            head.weight = torch.nn.Parameter(head.weight - head.weight.mean(dim=0))
        super().__init__(tokenizer, network, device, precision)

    def in_place(self, texts: Texts, window: int) -> list[tuple[FloatArray, FloatArray]]:
        """Return each text's sentences' log-probabilities, and their lengths in tokens."""
        tokens = list(map(self._running, texts))
        sums = self._sums(tokens, window)
        sizes = (np.array(list(map(len, text)), dtype=np.float64) for text in tokens)
        return list(zip(sums, sizes, strict=True))

    def alone(self, texts: Texts, window: int) -> list[FloatArray]:
        """Return the log-probability that each sentence would have at the start of a text."""
        distinct = list(dict.fromkeys(sentence for text in texts for sentence in text))
        sums = self._sums(([each] for each in tokenize(self.tokenizer, distinct, "")), window)
        found = dict(zip(distinct, sums, strict=True))
        return [np.concatenate([found[sentence] for sentence in text]) for text in texts]

    def _sums(self, texts: Iterable[Sequence[Tokens]], window: int) -> list[FloatArray]:
        cut = [(text, list(cut_windows(text, min(window, self._room) - 1))) for text in texts]
        values = self._read({self._opening + each.tokens for _, own in cut for each in own})
        return [
            np.add.reduceat(
                np.concatenate([values[self._opening + ids][seen : len(ids)] for ids, seen in own]),
                np.cumsum([0, *map(len, text[:-1])]),
            )
            for text, own in cut
        ]

    def _running(self, text: Sequence[str]) -> list[Tokens]:
        return tokenize(self.tokenizer, text[:1], "") + tokenize(self.tokenizer, text)[1:]

    def _forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        logits = self._network(**inputs, use_cache=False).logits
        # Row by row, as a batch's logits in full precision would double the memory.
        return torch.stack(
            [
                -torch.nn.functional.cross_entropy(own[:-1].float(), ids[1:], reduction="none")
                for own, ids in zip(logits, inputs["input_ids"], strict=True)
            ]
        )


@loaded_once
def likelihood_reader(name: str, device: str, precision: Precision) -> LikelihoodReader:
    tokenizer, network, lacking = load_network("CausalLM", name)
    reads_ahead = tokenizer.mask_token_id is not None and tokenizer.cls_token_id is not None
    if lacking or reads_ahead or (tokenizer.bos_token_id, tokenizer.eos_token_id) == (None, None):
        raise ModelError(f"{name} is no causal language model; choose one like GPT-2")
    return LikelihoodReader(tokenizer, network, device, precision)
