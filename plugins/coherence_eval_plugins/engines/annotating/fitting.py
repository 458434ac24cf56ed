"""Training a `Network` by AdaGrad, with dropout. The same lessons always give the same weights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from coherence_eval import IntArray, track
from coherence_eval_plugins.engines.annotating.network import Matrix, Network, Vocabulary

Floats = NDArray[np.float32]

_FIRST_WEIGHTS, _FIRST_SQUARES = 0.02, 1.0


class Input(NamedTuple):
    """Example i reads the row `of[i]` of the values, or else row i."""

    values: Matrix
    of: IntArray | None = None


@dataclass(frozen=True)
class Lesson:
    """The examples of one step. Each of the `options` is example * classes + class.

    They fall into groups at `starts`, and in each group any option that is `right` will do.
    """

    inputs: Mapping[str, Input]
    options: IntArray
    starts: IntArray
    right: NDArray[np.bool_]

    @classmethod
    def of_classes(cls, inputs: Mapping[str, Input], labels: Sequence[int], classes: int) -> Self:
        options = np.arange(len(labels) * classes)
        right = options % classes == np.repeat(labels, classes)
        return cls(inputs, options, options[::classes], right)


class Schedule(NamedTuple):
    """Dropout hides the share `blind` of the named features, and `numb` of the hidden layer."""

    width: int
    epochs: int
    rate: float = 0.05
    blind: float = 0.2
    numb: float = 0.2


def fit(
    lessons: Iterable[Lesson],
    vocabularies: Mapping[str, Vocabulary],
    classes: Sequence[str],
    schedule: Schedule,
    label: str,
) -> Network:
    """Return the mean of the weights after each epoch in the second half of the training."""
    prepared = [
        (lesson, {name: _Compact.of(each) for name, each in lesson.inputs.items()})
        for lesson in lessons
        if len(lesson.starts)
    ]
    sizes = {name: each.values.shape[1] for name, each in prepared[0][0].inputs.items()}
    trainer = _Trainer(sizes, set(vocabularies), len(classes), schedule)
    kept = []
    for epoch in track(range(schedule.epochs), label, schedule.epochs):
        for number in trainer.generator.permutation(len(prepared)):
            trainer.step(*prepared[number])
        if epoch >= schedule.epochs // 2:
            kept.append({name: each.copy() for name, each in trainer.weights.items()})
    mean = {name: np.mean([each[name] for each in kept], axis=0, dtype=float) for name in kept[0]}
    bias, output = mean.pop("bias"), mean.pop("output")
    return Network(mean, vocabularies, bias, output, classes)


class _Compact(NamedTuple):
    """An input with only the `columns` that it uses. `spread` gives each example its row."""

    values: Matrix
    columns: Any
    spread: csr_array | None

    @classmethod
    def of(cls, given: Input) -> Self:
        values, spread = given.values, None
        if given.of is not None:
            count = len(given.of)
            parts = np.ones(count, np.float32), given.of, np.arange(count + 1)
            spread = csr_array(parts, shape=(count, values.shape[0]))
        if isinstance(values, np.ndarray):
            return cls(values.astype(np.float32, copy=False), slice(None), spread)
        columns, places = np.unique(values.indices, return_inverse=True)
        parts = values.data, places.astype(np.int32), values.indptr
        return cls(csr_array(parts, shape=(values.shape[0], len(columns))), columns, spread)


class _Trainer:
    def __init__(self, sizes: Mapping[str, int], named: set[str], classes: int, plan: Schedule):
        self.generator, self._plan, self._named = np.random.default_rng(0), plan, named
        shapes = {name: (size, plan.width) for name, size in sizes.items()}
        self.weights = {name: _FIRST_WEIGHTS * self._noise(each) for name, each in shapes.items()}
        self.weights["bias"] = np.zeros(plan.width, np.float32)
        self.weights["output"] = self._noise((plan.width + 1, classes)) * plan.width**-0.5
        self._squares = {k: np.full_like(v, _FIRST_SQUARES) for k, v in self.weights.items()}

    def step(self, lesson: Lesson, inputs: Mapping[str, _Compact]) -> None:
        shown = {name: self._shown(name, each.values) for name, each in inputs.items()}
        total: Any = self.weights["bias"]
        for name, (_, columns, spread) in inputs.items():
            term = shown[name] @ self.weights[name][columns]
            total = total + (term if spread is None else spread @ term)
        gates = self._kept(total.shape, self._plan.numb) * (total > 0)
        hidden, output = total * gates, self.weights["output"]
        slopes = _slopes(hidden @ output[:-1] + output[-1], lesson)
        inner = (slopes @ output[:-1].T) * gates
        self._update("output", slice(None), np.vstack([hidden.T @ slopes, slopes.sum(axis=0)]))
        self._update("bias", slice(None), inner.sum(axis=0))
        for name, (_, columns, spread) in inputs.items():
            self._update(
                name, columns, shown[name].T @ (inner if spread is None else spread.T @ inner)
            )

    def _shown(self, name: str, values: Any) -> Any:
        if name not in self._named:
            return values
        kept = self._kept(values.data.shape, self._plan.blind)
        return csr_array((kept, values.indices, values.indptr), shape=values.shape)

    def _update(self, name: str, rows: Any, slopes: Floats) -> None:
        self._squares[name][rows] = squares = self._squares[name][rows] + slopes * slopes
        self.weights[name][rows] -= self._plan.rate * slopes / np.sqrt(squares)

    def _kept(self, shape: tuple[int, ...], share: float) -> Floats:
        draws = np.frombuffer(self.generator.bytes(int(np.prod(shape))), np.uint8).reshape(shape)
        return (draws >= int(256 * share)) * np.float32(1 / (1 - share))

    def _noise(self, shape: tuple[int, ...]) -> Floats:
        return self.generator.standard_normal(shape, np.float32)


def _slopes(scores: Floats, lesson: Lesson) -> Floats:
    """Return the gradient of minus the log of the right options' share in each group."""
    own, starts = scores.ravel()[lesson.options].astype(float), lesson.starts
    sizes = np.diff(starts, append=len(own))
    odds = np.exp(own - np.maximum.reduceat(own, starts).repeat(sizes)) + 1e-30
    wanted = odds * lesson.right
    slopes = np.zeros(scores.size, np.float32)
    shares = [each / np.add.reduceat(each, starts).repeat(sizes) for each in (odds, wanted)]
    slopes[lesson.options] = shares[0] - shares[1]
    return slopes.reshape(scores.shape)
