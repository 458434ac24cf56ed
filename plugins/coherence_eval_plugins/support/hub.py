"""The pretrained models that the built-in scorers name, each at the commit that was measured."""

from collections.abc import Collection
from pathlib import Path

PINNED = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "albert/albert-base-v2": "8e2f239c5f8a2c0f253781ca60135db913e5c80c",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


def downloaded(name: str, files: Collection[str]) -> Path | None:
    """Return its folder in the hub's cache, if that has these files.

    By name, the libraries would wait minutes for a hub that is out of reach.
    """
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return None
    config = try_to_load_from_cache(name, "config.json", revision=PINNED.get(name))
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if all((folder / each).exists() for each in files) else None


def revision_of(folder: Path) -> str:
    """A local model has no commit, and the cache must still notice a new one."""
    if folder.parent.name == "snapshots":
        return folder.name
    times = [file.stat().st_mtime_ns for file in folder.glob("*.safetensors")]
    return f"local, changed at {max(times)}" if times else "unknown"


def first_sentence(error: Exception) -> str:
    return " ".join(str(error).split()).split(". ")[0][:300]
