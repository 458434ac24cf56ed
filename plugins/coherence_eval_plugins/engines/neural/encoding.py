"""A tuned encoder's verdict on each sentence."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from scipy.special import expit

from coherence_eval import FloatArray, ModelError
from coherence_eval_plugins.engines.neural.adapters import Adapter
from coherence_eval_plugins.engines.neural.pretrained import Precision, load_network, most_tokens
from coherence_eval_plugins.engines.neural.token_reader import TokenReader, tokenize
from coherence_eval_plugins.engines.neural.windows import (
    LONGEST_LEAD,
    LONGEST_PIECE,
    Step,
    Tokens,
    cut_steps,
)
from coherence_eval_plugins.support.once import loaded_once

_LONGEST_ROW = LONGEST_LEAD + LONGEST_PIECE + 8


def load_encoder(name: str) -> tuple[Any, Any]:
    tokenizer, network, lacking = load_network(
        "SequenceClassification", name, num_labels=1, ignore_mismatched_sizes=True
    )
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise ModelError(f"{name} is no encoder like ALBERT or BERT: it has no opening token")
    if most_tokens(tokenizer, network.config) < _LONGEST_ROW:
        raise ModelError(f"{name} takes under {_LONGEST_ROW} tokens, too few for two sentences")
    network.lacked_pooler = any("pooler." in name for name in lacking)
    if network.lacked_pooler:
        # The library draws a new one on each load. This one passes the state on, and never varies.
        pooler = network.base_model.pooler
        pooler = getattr(pooler, "dense", pooler)
        torch.nn.init.eye_(pooler.weight)
        torch.nn.init.zeros_(pooler.bias)
    config = network.config
    if config.model_type == "albert":
        # Its layers share their weights. As copies, the lower ones can stay frozen.
        stack, depth = network.albert.encoder, config.num_hidden_layers
        shared = (
            stack.albert_layer_groups[i * config.num_hidden_groups // depth] for i in range(depth)
        )
        stack.albert_layer_groups = torch.nn.ModuleList(map(deepcopy, shared))
        config.num_hidden_groups = depth
    return tokenizer, network


def as_row(tokenizer: Any, step: Step) -> Tokens:
    end = tokenizer.sep_token_id
    return (tokenizer.cls_token_id, *step.before, end, *step.tokens, end)


def step_logits(tokenizer: Any, network: Any, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
    if getattr(network.config, "type_vocab_size", 0) > 1:
        ends = (inputs["input_ids"] == tokenizer.sep_token_id).long()
        inputs = inputs | {"token_type_ids": (ends.cumsum(dim=1) - ends).clamp(max=1)}
    logits: torch.Tensor = network(**inputs).logits
    return logits


class EncoderReader(TokenReader):
    def chances(self, texts: Sequence[Sequence[str]]) -> list[FloatArray]:
        """Return the chance that each sentence was written to stand where it does."""
        steps = [list(cut_steps(tokenize(self.tokenizer, text))) for text in texts]
        values = self._read({as_row(self.tokenizer, step) for own in steps for step in own})
        found = []
        for own in steps:
            rows = [step.sentence for step in own]
            pieces = [values[as_row(self.tokenizer, step)][0] for step in own]
            found.append(np.bincount(rows, expit(pieces)) / np.bincount(rows))
        return found

    def _forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        return step_logits(self.tokenizer, self._network, inputs)


@loaded_once
def encoder_reader(name: str, adapter: Adapter, device: str, precision: Precision) -> EncoderReader:
    tokenizer, network = load_encoder(name)
    return EncoderReader(tokenizer, adapter.merge_into(network, name), device, precision)
