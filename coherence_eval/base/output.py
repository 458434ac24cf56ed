"""Writing files so that none is ever seen half-written."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from coherence_eval.base.errors import ResultsError


def prepare_folder(folder: Path) -> None:
    """Make the folder and try it, so that a run does not fail only after its work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        raise ResultsError(
            f"cannot write to {folder}: {error.strerror}; choose another folder"
        ) from error


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside `path`, then rename. A failure leaves the earlier file as it was."""
    write_parts(path, [content])


def write_parts(path: Path, parts: Iterable[str | bytes]) -> None:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    try:
        if path.exists() and not path.is_file():  # A rename would destroy a pipe or a device.
            with path.open("wb") as stream:
                stream.writelines(encoded)
        else:
            _replace(Path(os.path.realpath(path)), encoded)
    except OSError as error:
        raise ResultsError(f"cannot write {path}: {error.strerror}") from error


def _replace(path: Path, parts: Iterable[bytes]) -> None:
    with TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch, path.name)
        with draft.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
