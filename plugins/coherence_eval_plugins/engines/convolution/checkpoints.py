"""A training's state after its last epoch, as plain arrays."""

import hashlib
import io
import logging
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from coherence_eval import Arrays, ResultsError, Training, TrainingError, write_whole
from coherence_eval_plugins.engines.convolution.columns import Columns
from coherence_eval_plugins.engines.convolution.schedule import Schedule


class Checkpoint:
    """Its file is named by a hash of all that decides the training, so no other finds it."""

    def __init__(self, training: Training[Columns], schedule: Schedule) -> None:
        folder = training.checkpoints
        self._path = folder / f"cnn-{_fingerprint(training, schedule)}.npz" if folder else None

    def load(self) -> Arrays | None:
        if not (self._path and self._path.is_file()):
            return None
        try:
            with np.load(self._path, allow_pickle=False) as stored:
                return dict(stored)
        except (OSError, ValueError, EOFError, BadZipFile):
            logging.getLogger("coherence_eval").warning(
                "the checkpoint %s is damaged, so its training starts again", self._path
            )
            return None

    def save(self, arrays: Arrays) -> None:
        if not self._path:
            return
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._path, content.getvalue())
        except (OSError, ResultsError) as error:
            raise TrainingError(
                f"cannot keep a checkpoint ({error}); point COH_EVAL_CACHE at a folder with room, "
                "or run with --no-cache"
            ) from error


def _fingerprint(training: Training[Columns], schedule: Schedule) -> str:
    digest = hashlib.sha256(repr((schedule, version("torch"), version("numpy"))).encode())
    for module in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(module.read_bytes())
    for side in filter(None, (training, training.dev)):
        for part in (side.seed, list(side.sources), side.pairs):
            digest.update(_as_bytes(part))
        for item in side.inputs:
            for part in vars(item).values():
                digest.update(_as_bytes(part))
    return digest.hexdigest()[:32]


def _as_bytes(part: object) -> bytes:
    if isinstance(part, np.ndarray):
        return repr(part.shape).encode() + part.tobytes()
    return ascii(part).encode()
