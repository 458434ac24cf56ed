"""The two steps that take most of a training, with gradients that suit their sparseness."""

from collections.abc import Callable
from typing import Any

import torch
from scipy.sparse import csr_array
from torch.nn import functional

_ROWS_IN_CACHE = 256


class _LookUp(torch.autograd.Function):
    """`wanted @ table` for a sparse matrix of ones. Torch's own gradient sorts, and is slow."""

    @staticmethod
    def forward(context: Any, table: torch.Tensor, wanted: csr_array) -> torch.Tensor:
        context.wanted = wanted
        return _sum_rows(table, wanted)

    @staticmethod
    def backward(context: Any, slopes: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _sum_rows(slopes.contiguous(), context.wanted.T.tocsr()), None


def _sum_rows(table: torch.Tensor, wanted: csr_array) -> torch.Tensor:
    rows, starts = (torch.from_numpy(a).to(table.device) for a in (wanted.indices, wanted.indptr))
    return functional.embedding_bag(rows, table.detach(), starts[:-1], mode="sum")


class _MaxPool(torch.autograd.Function):
    """`responses[windows].amax(0)`, several times faster than torch's own ways on a CPU."""

    @staticmethod
    def forward(context: Any, responses: torch.Tensor, windows: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(responses, windows)
        pooled = responses.new_empty(windows.shape[1], responses.shape[1])
        for start in range(0, len(pooled), _ROWS_IN_CACHE):
            part = slice(start, start + _ROWS_IN_CACHE)
            torch.amax(functional.embedding(windows[:, part], responses), dim=0, out=pooled[part])
        return pooled

    @staticmethod
    def backward(context: Any, slopes: torch.Tensor) -> tuple[torch.Tensor, None]:
        responses, windows = context.saved_tensors
        total = torch.zeros_like(responses)
        # A pair that wins by the margin gives its stretches no slope.
        for rows in torch.split(slopes.abs().sum(dim=1).nonzero().ravel(), _ROWS_IN_CACHE):
            own = windows[:, rows]
            found = functional.embedding(own, responses)
            # The highest number among the windows that reach the maximum; argmax is far slower.
            winners = found.ge_(found.amax(dim=0)).mul_(own[:, :, None].float()).amax(dim=0)
            total.scatter_add_(0, winners.long(), slopes[rows])
        return total, None


look_up: Callable[[torch.Tensor, csr_array], torch.Tensor] = _LookUp.apply
max_pool: Callable[[torch.Tensor, torch.Tensor], torch.Tensor] = _MaxPool.apply
