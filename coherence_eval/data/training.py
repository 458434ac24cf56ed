"""What a ranker learns from, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from coherence_eval.base.arrays import FloatArray, IntArray

Input = TypeVar("Input")
Other = TypeVar("Other")
Input_contra = TypeVar("Input_contra", contravariant=True)


@dataclass(frozen=True, kw_only=True)
class Training(Generic[Input]):
    """Preferences between orders of documents.

    Each input holds one row for each order of one document, whose source is in `sources`.
    Rows are numbered straight through all inputs, and each of `pairs` is (better row, worse row).
    `dev` holds pairs for early stopping, where the split has any. A ranker may keep its
    progress in the folder `checkpoints`, which all runs share.
    """

    inputs: Sequence[Input]
    sources: Sequence[str]
    pairs: IntArray
    seed: int = 0
    dev: "Training[Input] | None" = None
    checkpoints: Path | None = None

    def expand(self, convert: Callable[[Input], Sequence[Other]]) -> "Training[Other]":
        """Replace each input with one or more that hold the same rows."""
        groups = [convert(item) for item in self.inputs]
        return Training(
            inputs=[item for group in groups for item in group],
            sources=[s for s, group in zip(self.sources, groups, strict=True) for _ in group],
            pairs=self.pairs,
            seed=self.seed,
            dev=self.dev.expand(convert) if self.dev else None,
            checkpoints=self.checkpoints,
        )


class Epoch(NamedTuple):
    """How a training stood after a pass over its pairs. Without dev pairs, those two are None."""

    train_loss: float
    dev_loss: float | None
    dev_accuracy: float | None


class Ranking(Protocol[Input_contra]):
    """A trained ranker. It may also have `weights` by feature name, or a `history` of epochs."""

    def score(self, item: Input_contra, /) -> FloatArray:
        """Return a score for each row. Higher is more coherent; equal rows score the same."""
