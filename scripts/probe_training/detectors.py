"""Teaching a small network to tell a sound sentence from each kind of faulty one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import eigh

from coherence_eval import IntArray
from coherence_eval_plugins.engines.probe.faults import KINDS
from coherence_eval_plugins.engines.probe.heads import WHOLE, WIDTH, Detectors, features, views
from coherence_eval_plugins.engines.probe.subjects import Floats, subjects
from probe_training.lessons import Lesson
from probe_training.store import Reading

_CLASSES = ("sound", *KINDS)
_HIDDEN, _EPOCHS, _BATCH, _RATE, _DECAY, _DROPPED = 128, 6, 128, 1e-3, 2, 0.4
_CUE_GAIN = 3  # A few dozen cues would otherwise drown among thousands of features.
_GENRE_AXES, _TOPIC_AXES, _TRAITS = 4, 192, 128


class Studied(NamedTuple):
    """A lesson, with the reading of its sound passage and then of each version."""

    lesson: Lesson
    readings: list[Reading]

    def faults(self) -> Iterator[Sequence[str | None]]:
        """Yield the faults of the last sentences of each reading."""
        first = "sound" if self.lesson.opens else None
        yield [first, *["sound"] * (len(self.lesson.sentences) - 1)]
        yield from (each.faults for each in self.lesson.versions)


def train_detectors(material: Sequence[Studied]) -> Detectors:
    centres, topics = _topic_axes([views(each.readings[0].rows) for each in material])
    inputs, labels, cues = _examples(material, centres, topics)
    centre, spread = inputs[::4].mean(axis=0), inputs[::4].std(axis=0) + np.float32(1e-4)
    spread[-cues:] /= _CUE_GAIN
    inputs -= centre
    inputs /= spread
    first, last = _fitted(torch.from_numpy(inputs), torch.from_numpy(labels))
    layers = (first.weight.T, first.bias, last.weight.T, last.bias)
    weights = [_halved(each.detach().numpy()) for each in layers]
    return Detectors(centre, spread, *weights, centres, topics, _main_axes(inputs[::2, :WHOLE]))


def _topic_axes(passages: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Find the directions in which passages differ, and a passage's own sentences do not.

    The very strongest tell the genre and not the subject, and are left out.
    """
    states = np.concatenate(passages, axis=1)
    within = np.concatenate([each - each.mean(axis=1, keepdims=True) for each in passages], axis=1)
    axes = []
    for own, noise in zip(states, map(np.cov, within.swapaxes(1, 2)), strict=True):
        _, vectors = eigh(np.cov(own.T), noise + 0.3 * np.trace(noise) / WIDTH * np.eye(WIDTH))
        axes.append(vectors[:, ::-1][:, _GENRE_AXES:][:, :_TOPIC_AXES])
    return states.mean(axis=1, keepdims=True), _halved(np.array(axes))


def _main_axes(inputs: Floats) -> Floats:
    """Each gets a variance that grows with the root of its own, so the weaker count for less."""
    sizes, axes = eigh(
        inputs.T @ inputs / len(inputs), subset_by_index=(WHOLE - _TRAITS, WHOLE - 1)
    )
    return _halved(axes / (sizes * sizes.mean()) ** 0.25)


def _examples(
    material: Sequence[Studied], centres: Floats, topics: Floats
) -> tuple[Floats, IntArray, int]:
    inputs, labels = [], []
    for studied in material:
        for reading, faults in zip(studied.readings, studied.faults(), strict=True):
            rows = reading.rows
            own = subjects(((views(rows) - centres) @ topics).swapaxes(0, 1))
            cues = np.hstack([reading.wording, own])
            judged = [row for row, each in enumerate(faults, len(rows) - len(faults)) if each]
            inputs.append(np.hstack([features(rows[judged]), cues[judged]]))
            labels += [_CLASSES.index(each) for each in faults if each]
    return np.concatenate(inputs), np.array(labels), cues.shape[1]


def _fitted(inputs: torch.Tensor, labels: torch.Tensor) -> tuple[torch.nn.Linear, torch.nn.Linear]:
    torch.manual_seed(0)
    first, last = torch.nn.Linear(inputs.shape[1], _HIDDEN), torch.nn.Linear(_HIDDEN, len(_CLASSES))
    last.bias.data = (labels.bincount(minlength=len(_CLASSES)).add(1) / len(labels)).log()
    network = torch.nn.Sequential(first, torch.nn.ReLU(), torch.nn.Dropout(0.2), last)
    groups = [
        {"params": [first.weight, last.weight], "weight_decay": _DECAY},
        {"params": [first.bias, last.bias], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    batches = [each for _ in range(_EPOCHS) for each in torch.randperm(len(labels)).split(_BATCH)]
    for step, batch in enumerate(batches):
        done = (step + 1) / len(batches)
        for group in optimiser.param_groups:
            group["lr"] = _RATE * min(10 * done, 1 - done)
        kept = (torch.rand(inputs.shape[1]) > _DROPPED) / (1 - _DROPPED)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(inputs[batch] * kept), labels[batch]).backward()
        optimiser.step()
    return first, last


def _halved(array: Floats) -> Floats:
    """Round to half precision, in which the file keeps it."""
    return array.astype(np.float16).astype(np.float32)
