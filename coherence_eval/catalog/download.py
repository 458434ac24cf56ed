"""Downloading a registry entry, so that only whole files reach their place."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from shutil import rmtree
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile

from coherence_eval.base.errors import FetchError
from coherence_eval.base.progress import track
from coherence_eval.catalog.registry_file import CorpusEntry, HubModel

# Where the registry has no checksum, that of the download is kept, so that later damage shows.
_RECEIPTS = ".sha256"


def download(entry: CorpusEntry, url: str, destination: Path) -> int:
    """Bring the files that are missing or damaged, and return how many those were.

    They gather in a folder beside `destination`, from which a stopped download goes on, and
    move only once every one of them is there.
    """
    from coherence_eval.catalog.connection import Connection

    destination = destination.resolve()
    staging = destination.with_name(f".{destination.name}.partial")
    digests = {**dict.fromkeys(entry.unverified), **entry.files}
    try:
        wanted = [name for name in digests if not _is_sound(destination, name, digests[name])]
        with Connection() as connection:
            for name in track(wanted, "Downloading", len(wanted)):
                if not _is_sound(staging, name, digests[name]):
                    address = f"{url.rstrip('/')}/{quote(name)}"
                    (staging / name).parent.mkdir(parents=True, exist_ok=True)
                    connection.save(address, staging / name)
                    _accept(address, staging, name, digests[name])
        places = {name: (staging if name in wanted else destination) / name for name in digests}
        for name, how in entry.unzip.items():
            _unzip(places[name], how.member, places.get(how.password_in or ""), staging)
        if staging.exists():
            _move(staging, destination)
    except OSError as error:
        raise FetchError(f"cannot write to {destination}: {error.strerror}") from error
    return len(wanted)


def download_from_hub(name: str, model: HubModel) -> Path:
    """Put a pretrained model into the hub's cache, where its scorer looks first."""
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=model.revision, allow_patterns=model.files))
    except Exception as error:  # The hub's errors and its HTTP client's have no common base.
        raise FetchError(f"cannot download the model {name}: {error}") from error


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_sound(folder: Path, name: str, digest: str | None) -> bool:
    receipt = folder / _RECEIPTS / name
    if digest is None and receipt.is_file():
        digest = receipt.read_text(errors="replace")
    return (folder / name).is_file() and _sha256(folder / name) == digest


def _accept(url: str, folder: Path, name: str, digest: str | None) -> None:
    if digest:
        if _sha256(folder / name) != digest:
            raise FetchError(
                f"{url} does not match its checksum in the registry, so nothing was put in place"
            )
        return
    with (folder / name).open("rb") as file:
        start = file.read(200).lstrip().lower()
    if not start or start.startswith((b"<!doctype html", b"<html", b"version https://git-lfs")):
        raise FetchError(
            f"{url} gave {'a web page or a link' if start else 'an empty file'} in place of the "
            "data, so nothing was put in place"
        )
    receipt = folder / _RECEIPTS / name
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.write_text(_sha256(folder / name))


def _unzip(archive: Path, member: str, readme: Path | None, folder: Path) -> None:
    problem = ""
    for password in _passwords(readme):
        try:
            with ZipFile(archive) as opened:
                content = opened.read(member, password)
        except (BadZipFile, KeyError, RuntimeError, zlib.error) as error:
            problem = str(error.args[0])
        else:
            (folder / member).parent.mkdir(parents=True, exist_ok=True)
            (folder / member).write_bytes(content)
            return
    hint = f" with the password that {readme} gives" if readme else ""
    raise FetchError(
        f"cannot unpack {member} from {archive} ({problem}); unpack it yourself{hint}, and "
        "give the file as corpus.path"
    )


def _passwords(readme: Path | None) -> Iterator[bytes | None]:
    """Yield the words of the lines in which the makers give a password."""
    yield None
    for line in readme.read_bytes().splitlines() if readme else ():
        if b"password" in line.lower():
            yield from re.findall(rb"[\w-]+", line.replace(b"\\_", b"_"))


def _move(staging: Path, destination: Path) -> None:
    if not destination.exists():
        staging.rename(destination)
        return
    for file in [each for each in staging.rglob("*") if each.is_file()]:
        place = destination / file.relative_to(staging)
        place.parent.mkdir(parents=True, exist_ok=True)
        file.replace(place)
    rmtree(staging)
