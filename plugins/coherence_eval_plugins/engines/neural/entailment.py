"""An entailment model's verdict on whether a sentence contradicts an earlier one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from coherence_eval import FloatArray, IntArray, ModelError, Sentence
from coherence_eval_plugins.engines.neural.pretrained import Precision, load_network
from coherence_eval_plugins.engines.neural.token_reader import TokenReader, tokenize
from coherence_eval_plugins.support.content_words import content_stems
from coherence_eval_plugins.support.once import loaded_once

_REACH, _RIVALS, _LONGEST_SENTENCE = 30, 2, 100


class EntailmentReader(TokenReader):
    def __init__(self, tokenizer: Any, network: Any, device: str, precision: Precision) -> None:
        super().__init__(tokenizer, network, device, precision)
        self._label = [*map(str.lower, network.config.id2label.values())].index("contradiction")

    def contradictions(self, sentences: Sequence[Sentence]) -> tuple[FloatArray, IntArray]:
        """Return each sentence's probability of contradicting an earlier one, and that one.

        Such a model takes any two unrelated sentences for a contradiction, so it is asked only
        about those that share the most words.
        """
        texts = [each.text for each in sentences]
        stems = [content_stems(each.words) for each in sentences]
        tokens = [each[:_LONGEST_SENTENCE] for each in tokenize(self.tokenizer, texts, "")]
        opening, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = {}
        for row, own in enumerate(stems):
            shared = {other: len(own & stems[other]) for other in range(max(row - _REACH, 0), row)}
            for other in sorted(filter(shared.get, shared), key=shared.__getitem__)[-_RIVALS:]:
                rows[row, other] = (opening, *tokens[other], end, *tokens[row], end)
        values = self._read(set(rows.values()))
        probabilities, others = np.zeros(len(texts)), np.zeros(len(texts), np.int64)
        for (row, other), pair in rows.items():
            if values[pair][self._label] > probabilities[row]:
                probabilities[row], others[row] = values[pair][self._label], other
        return probabilities, others

    def _forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        logits: torch.Tensor = self._network(**inputs).logits
        return logits.float().softmax(dim=1)


@loaded_once
def entailment_reader(name: str, device: str, precision: Precision) -> EntailmentReader:
    tokenizer, network, lacking = load_network("SequenceClassification", name)
    if lacking or "contradiction" not in map(str.lower, network.config.id2label.values()):
        raise ModelError(f"{name} is no entailment model: it has no label 'contradiction'")
    return EntailmentReader(tokenizer, network, device, precision)
