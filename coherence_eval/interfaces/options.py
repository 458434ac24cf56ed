"""Types for the options of components."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from coherence_eval.base.errors import suggest


def _absolute(path: Path, info: ValidationInfo) -> Path:
    # The spec gives the folder that each key's path is relative to.
    base: Path = info.context["base"](info.field_name) if info.context else Path()
    try:
        return (base / path.expanduser()).resolve()
    except RuntimeError as error:  # An unknown user after ~, or a loop of links.
        raise ValueError(f"cannot open {path}: {error}") from None


def _locate(path: Path, info: ValidationInfo) -> Path:
    located = _absolute(path, info)
    try:
        located.stat()
    except OSError as error:
        raise ValueError(f"cannot open {located}: {error.strerror}") from None
    return located


def _locate_unless_stream(path: Path, info: ValidationInfo) -> Path:
    is_pipe = path.is_absolute() and (path.is_fifo() or path.is_char_device())
    return path if path == Path("-") or is_pipe else _locate(path, info)


def _locate_if_folder(name: str, info: ValidationInfo) -> str:
    located = _absolute(Path(name), info)
    return str(located) if located.is_dir() else name


def _locate_if_file(name: str, info: ValidationInfo) -> str:
    located = _absolute(Path(name), info)
    return str(located) if located.is_file() else name


def _check_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding; try 'utf-8' or 'latin-1'") from None
    return name


def _check_model_key(key: str, info: ValidationInfo) -> str:
    if info.context and key not in info.context["models"]:
        raise ValueError(f"the spec has no model {key!r}; {suggest(key, info.context['models'])}")
    return key


ModelKey = Annotated[str, AfterValidator(_check_model_key)]
"""The key of one of the spec's models."""

InputPath = Annotated[Path, AfterValidator(_locate)]
"""A file or folder that must exist. In a spec it is relative to the spec's file."""

PathOrStdin = Annotated[Path, AfterValidator(_locate_unless_stream)]
"""An `InputPath`, a pipe, or `-` for standard input."""

NameOrFolder = Annotated[str, AfterValidator(_locate_if_folder)]
"""A pretrained model: its name, or a folder relative to the spec's file."""

NameOrFile = Annotated[str, AfterValidator(_locate_if_file)]
"""A trained model: its name, or a file relative to the spec's file."""

Encoding = Annotated[str, AfterValidator(_check_encoding)]
"""The name of a text encoding."""
