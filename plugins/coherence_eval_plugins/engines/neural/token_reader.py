"""From sentences to tokens, and from rows of tokens through a network."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Sequence
from hashlib import blake2b
from itertools import groupby
from threading import Lock
from typing import Any

import numpy as np
import torch

from coherence_eval import FloatArray
from coherence_eval_plugins.engines.neural.pretrained import (
    Precision,
    in_precision,
    most_tokens,
    version_of,
)
from coherence_eval_plugins.engines.neural.spacing import tidy
from coherence_eval_plugins.engines.neural.windows import Tokens

_TOKENS_IN_A_BATCH = 1024
_PAD_TO = 8
_ROWS_KEPT = 20_000


def tokenize(tokenizer: Any, sentences: Sequence[str], lead: str = " ") -> list[Tokens]:
    """`lead` goes before each sentence. A user's "</s>" is text, and no special token."""
    texts = [lead + tidy(sentence) for sentence in sentences]
    found = tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)
    # A tokenizer may drop all of a sentence, such as one of control characters.
    return [tuple(ids) or (tokenizer.unk_token_id or 0,) for ids in found.input_ids]


def padded(rows: Sequence[Tokens], width: int, filler: int, device: str) -> dict[str, torch.Tensor]:
    ids = torch.tensor([row + (filler,) * (width - len(row)) for row in rows])
    mask = torch.arange(width) < torch.tensor(list(map(len, rows)))[:, None]
    return {"input_ids": ids.to(device), "attention_mask": mask.long().to(device)}


class TokenReader(ABC):
    """It batches rows by length, and keeps the latest results, which several models may ask for."""

    def __init__(
        self, tokenizer: Any, network: Any, device: str, precision: Precision, config: Any = None
    ) -> None:
        config = config or network.config
        self.tokenizer, self.revision = tokenizer, version_of(config.name_or_path)
        self._room = most_tokens(tokenizer, config) // _PAD_TO * _PAD_TO
        self._network = in_precision(network, device, precision)
        self._device = device
        # int8 scales by the largest value in a batch, so one text would change another's score.
        self._batch = 1 if precision == "int8" else _TOKENS_IN_A_BATCH
        self._kept: OrderedDict[bytes, FloatArray] = OrderedDict()
        self._lock = Lock()

    @abstractmethod
    def _forward(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        """Return a row of numbers for each row of tokens."""

    def _read(self, rows: set[Tokens]) -> dict[Tokens, FloatArray]:
        with self._lock:  # Another thread could drop a row between its lookup and its use.
            return self._read_or_recall(rows)

    def _read_or_recall(self, rows: set[Tokens]) -> dict[Tokens, FloatArray]:
        keys = {each: blake2b(np.array(each).tobytes(), digest_size=16).digest() for each in rows}
        values = {each: self._kept[key] for each, key in keys.items() if key in self._kept}
        filler = self.tokenizer.pad_token_id or 0
        # A row's padding depends on its own length alone, so its batch cannot change its result.
        for width, group in groupby(sorted(rows - values.keys(), key=padded_width), padded_width):
            alike, size = sorted(group), max(1, self._batch // width)
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                with torch.inference_mode():
                    found = self._forward(padded(batch, width, filler, self._device))
                for each, own in zip(batch, found.cpu().double().numpy(), strict=True):
                    values[each] = self._kept[keys[each]] = own.copy()
        while len(self._kept) > _ROWS_KEPT:
            self._kept.popitem(last=False)
        return values


def padded_width(row: Tokens) -> int:
    return -(-len(row) // _PAD_TO) * _PAD_TO
