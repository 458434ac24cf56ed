"""The file that holds an annotator's networks."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from coherence_eval import ModelError, Seen, read_archive, write_archive
from coherence_eval_plugins.engines.annotating.network import Network

SHIPPED = Path(__file__).parents[2] / "weights"

# The features belong to the format: weights of this version need this version's features.
_FORMAT, _VERSION = "coh-eval annotator", 1


@dataclass(frozen=True, eq=False)
class Networks:
    """`owner` names the annotator, and `seen` knows the documents that it learned from."""

    owner: str
    networks: Mapping[str, Network]
    seen: Seen
    checksum: str = ""

    def __getitem__(self, name: str) -> Network:
        return self.networks[name]

    def save(self, path: Path, versions: Mapping[str, str]) -> None:
        arrays = {"seen": self.seen.marks}
        for name, network in self.networks.items():
            arrays |= network.arrays(name)
        manifest = {"owner": self.owner, "networks": list(self.networks), "versions": versions}
        write_archive(path, _FORMAT, _VERSION, manifest, arrays)


def open_networks(path: Path, owner: str) -> Networks:
    return _open(path, path.stat().st_mtime_ns if path.exists() else 0, owner)


@lru_cache(maxsize=8)
def _open(path: Path, _changed_at: int, owner: str) -> Networks:
    manifest, arrays = read_archive(path, _FORMAT, _VERSION)
    try:
        if manifest["owner"] != owner:
            raise ModelError(f"{path} holds the weights of {manifest['owner']}, not of {owner}")
        networks = {name: Network.from_arrays(arrays, name) for name in manifest["networks"]}
        return Networks(owner, networks, Seen(arrays["seen"]), checksum_of(path))
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged ({error})") from error


def checksum_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]
