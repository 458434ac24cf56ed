"""A training's progress, kept as plain arrays so that a stopped one can go on."""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import is_dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from coherence_eval.base.arrays import Arrays
from coherence_eval.base.errors import ResultsError, TrainingError
from coherence_eval.base.log import logger
from coherence_eval.base.output import write_whole
from coherence_eval.catalog.code_marks import code_mark
from coherence_eval.data.documents import Document
from coherence_eval.interfaces.component import Component
from coherence_eval.work.keys import components_key, documents_key


class Checkpoint:
    """One training's file in `folder`, which is the `checkpoints` of a Training or a Curriculum.

    The file is named by a hash of the code of the class `trainer`, of its libraries, and of
    `causes`, so no other training finds it. Give all else that decides the training: plain values,
    arrays, documents, components, and lists or dataclasses of these. No folder keeps nothing.
    """

    def __init__(self, folder: Path | None, trainer: type, *causes: object) -> None:
        self._path = None
        if folder:
            described = json.dumps([code_mark(trainer), causes], default=_describe)
            key = hashlib.sha256(described.encode()).hexdigest()[:32]
            self._path = folder / f"{trainer.__name__.lower()}-{key}.npz"

    def load(self) -> Arrays | None:
        """Return what was last saved. A damaged file counts as none, with a warning."""
        if not (self._path and self._path.is_file()):
            return None
        try:
            with np.load(self._path, allow_pickle=False) as stored:
                return dict(stored)
        except (OSError, ValueError, EOFError, BadZipFile):
            logger.warning("the checkpoint %s is damaged, so its training starts again", self._path)
            return None

    def save(self, arrays: Arrays) -> None:
        """Replace what was saved, whole or not at all."""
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


def _describe(cause: object) -> object:
    if isinstance(cause, np.ndarray):
        return str(cause.dtype), cause.shape, hashlib.sha256(cause.tobytes()).hexdigest()
    if isinstance(cause, Document):
        return documents_key([cause])
    if isinstance(cause, Component):
        return components_key([cause])
    if isinstance(cause, Sequence) and not isinstance(cause, bytes):
        return list(cause)
    if is_dataclass(cause):
        return [getattr(cause, name) for name in cause.__dataclass_fields__]
    return repr(cause)
