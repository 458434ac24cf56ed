"""The base model's readings, kept on disk: they take an hour, and the heads a few minutes."""

import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from coherence_eval import write_whole
from coherence_eval_plugins.engines.probe.network import Floats, Memory, Network
from coherence_eval_plugins.engines.probe.reading import read, tokenised

Text = Sequence[str]


class Store:
    def __init__(self, folder: Path, network: Network) -> None:
        self._folder, self.network = folder, network
        folder.mkdir(parents=True, exist_ok=True)

    def has(self, text: Text, shared: int = 0) -> bool:
        return self._path(text, shared).exists()

    def rows(self, text: Text) -> Floats:
        return next(self.versions(text, []))

    def versions(self, text: Text, others: Sequence[Text]) -> Iterator[Floats]:
        """Yield the text's rows, and then each other's. What they open with alike is read once."""
        memory: Memory | None = None
        if not self.has(text):
            memory = self._keep(text, 0, None)
        own = np.load(self._path(text, 0))
        yield own
        for other in others:
            shared = shared_opening(text, other)
            if not self.has(other, shared):
                memory = memory or self._keep(text, 0, None)
                if _is_cut(memory, self.network, text):  # Its opening has left the context.
                    yield self.rows(other)
                    continue
                self._keep(other, shared, memory.before(shared))
            yield np.concatenate([own[:shared], np.load(self._path(other, shared))])

    def _keep(self, text: Text, shared: int, after: Memory | None) -> Memory:
        steps = []
        for rows, memory in read(self.network, tokenised(self.network, text)[shared:], after):  # noqa: B007
            steps.append(rows)
        np.save(content := io.BytesIO(), np.concatenate(steps).astype(np.float16))
        write_whole(self._path(text, shared), content.getvalue())
        return memory

    def _path(self, text: Text, shared: int) -> Path:
        name = hashlib.sha256(json.dumps([shared, *text]).encode()).hexdigest()[:24]
        return self._folder / f"{name}.npy"


def shared_opening(text: Text, other: Text) -> int:
    """Count the sentences before the first that differs."""
    pairs = enumerate(zip(text, other, strict=False))
    return next((row for row, (a, b) in pairs if a != b), min(len(text), len(other)))


def _is_cut(memory: Memory, network: Network, text: Text) -> bool:
    return len(memory.sentences) <= sum(len(each.ids) for each in tokenised(network, text))
