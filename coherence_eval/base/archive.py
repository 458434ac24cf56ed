"""Model files: a zip archive of a versioned JSON manifest and plain arrays. Never a pickle."""

import io
import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from coherence_eval.base.arrays import Arrays
from coherence_eval.base.errors import ModelError
from coherence_eval.base.output import write_whole

_MANIFEST = "manifest.json"
_MOST_BYTES = 1 << 31


def write_archive(
    path: Path, kind: str, version: int, manifest: dict[str, Any], arrays: Arrays
) -> None:
    """Write a file of the format `kind`. The same content always gives the same bytes."""
    header = {"format": kind, "schema_version": version}
    members = {_MANIFEST: json.dumps(header | manifest, indent=1).encode()}
    for name, array in arrays.items():
        np.save(stored := io.BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = stored.getvalue()
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(ZipInfo(name), member, ZIP_DEFLATED)
    write_whole(path, content.getvalue())


def read_archive(path: Path, kind: str, version: int) -> tuple[dict[str, Any], Arrays]:
    """Return the manifest and the arrays of a file of the format `kind`, up to `version`."""
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ModelError(f"{path} unpacks to over 2 GB, the limit for a model file")
            manifest = dict(json.loads(archive.read(_MANIFEST)))
            if manifest["format"] != kind:
                raise ModelError(f"{path} holds a {manifest['format']}, not a {kind}")
            if manifest["schema_version"] > version:
                raise ModelError(
                    f"{path} is from a newer release: it has version {manifest['schema_version']}, "
                    f"and this release reads up to {version}; upgrade coh-eval"
                )
            return manifest, {
                name.removesuffix(".npy"): np.load(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
                if name.endswith(".npy")
            }
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except (
        BadZipFile, EOFError, KeyError, MemoryError, OSError, RuntimeError, TypeError, ValueError,
        zlib.error,
    ) as error:  # fmt: skip
        raise ModelError(f"{path} is damaged, or is no {kind} file ({error})") from error
