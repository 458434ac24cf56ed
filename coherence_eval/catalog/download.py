"""Downloading a registry entry, so that only verified files reach their place."""

from pathlib import Path
from shutil import rmtree
from urllib.parse import quote

from coherence_eval.base.errors import FetchError
from coherence_eval.base.progress import track
from coherence_eval.catalog.registry_file import CorpusEntry


def download(entry: CorpusEntry, url: str, destination: Path) -> int:
    """Bring the files that are missing or damaged, and return how many those were.

    They gather in a folder beside `destination`, from which a stopped download goes on, and
    move only once every one of them is verified.
    """
    import pooch

    pooch.get_logger().setLevel("ERROR")
    destination = destination.resolve()
    staging = destination.with_name(f".{destination.name}.partial")
    try:
        wanted = {
            name: digest
            for name, digest in entry.files.items()
            if not (destination / name).is_file() or pooch.file_hash(destination / name) != digest
        }
        for name in track(wanted, "Downloading", len(wanted)):
            _retrieve(f"{url.rstrip('/')}/{quote(name)}", wanted[name], staging / name)
        if wanted:
            _move(staging, destination, list(wanted))
    except OSError as error:
        raise FetchError(f"cannot write to {destination}: {error.strerror}") from error
    return len(wanted)


def _retrieve(url: str, digest: str, path: Path) -> None:
    import pooch

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        pooch.retrieve(url, digest, fname=path.name, path=path.parent, downloader=downloader)
    except OSError as error:
        raise FetchError(
            f"cannot download {url}: {error}\n"
            "Nothing was put in place. Run the command again to go on from here."
        ) from error
    except ValueError as error:
        raise FetchError(
            f"{url} does not match its checksum in the registry, so nothing was put in place"
        ) from error
    path.chmod(path.parent.stat().st_mode & 0o666)  # As a temporary file, it was private.


def _move(staging: Path, destination: Path, names: list[str]) -> None:
    if not destination.exists():
        staging.rename(destination)
        return
    for name in names:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(destination / name)
    rmtree(staging)
