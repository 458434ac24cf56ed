"""The base model's readings, kept on disk: they take an hour, and the heads a few minutes."""

import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coherence_eval import write_whole
from coherence_eval_plugins.engines.probe.heads import Detectors, Measures
from coherence_eval_plugins.engines.probe.network import CONTEXT, Floats, Memory, Network
from coherence_eval_plugins.engines.probe.reading import read, tokenised
from coherence_eval_plugins.engines.probe.wording import wording

Text = Sequence[str]


class Reading(NamedTuple):
    """`opening` holds the rows that it shares with another text, so that they take no more room."""

    opening: Floats
    rest: Floats
    wording: Floats

    @property
    def rows(self) -> Floats:
        return np.concatenate([self.opening, self.rest])

    def measures(self, detectors: Detectors) -> Measures:
        return detectors.measure([self.rows], self.wording, np.zeros(len(self.wording), np.int64))


class Store:
    def __init__(self, folder: Path, network: Network) -> None:
        self._folder, self.network = folder, network
        folder.mkdir(parents=True, exist_ok=True)

    def reading(self, text: Text) -> Reading:
        return next(self.versions(text, []))

    def versions(self, text: Text, others: Sequence[Text]) -> Iterator[Reading]:
        """Yield the text's reading, and each other's. What they open with alike is read once."""
        memory = None if self.path(text).exists() else self._read(text)
        own = self._load(text)
        yield own
        fits = sum(len(each.ids) for each in tokenised(self.network, text)) < CONTEXT
        for other in others:
            shared = shared_opening(text, other)
            if not self.path(other, shared).exists():
                if not fits:  # Its opening has left the memory by its end.
                    yield self.reading(other)
                    continue
                memory = memory or self._read(text)
                self._read(other, shared, memory.before(shared))
            yield self._load(other, shared)._replace(opening=own.rest[:shared])

    def path(self, text: Text, shared: int = 0) -> Path:
        name = hashlib.sha256(json.dumps([shared, *text]).encode()).hexdigest()[:24]
        return self._folder / f"{name}.npy"

    def _read(self, text: Text, shared: int = 0, after: Memory | None = None) -> Memory:
        steps = []
        for rows, memory in read(self.network, tokenised(self.network, text)[shared:], after):  # noqa: B007
            steps.append(rows)
        _save(self.path(text, shared), np.concatenate(steps).astype(np.float16))
        return memory

    def _load(self, text: Text, shared: int = 0) -> Reading:
        path = self.path(text, shared)
        if not (cues := path.with_suffix(".wording.npy")).exists():
            _save(cues, wording(self.network, tokenised(self.network, text))[0])
        rows = np.load(path)
        return Reading(rows[:0], rows, np.load(cues))


def shared_opening(text: Text, other: Text) -> int:
    """Count the sentences before the first that differs."""
    pairs = enumerate(zip(text, other, strict=False))
    return next((row for row, (a, b) in pairs if a != b), min(len(text), len(other)))


def _save(path: Path, array: Floats) -> None:
    np.save(content := io.BytesIO(), array)
    write_whole(path, content.getvalue())
