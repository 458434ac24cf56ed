"""An adapter's folder: peft's two files, and a record of what it was tuned for and on."""

import json
import logging
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from zlib import crc32

from coherence_eval import ModelError, Seen, read_archive, write_archive, write_whole

SHIPPED = Path(__file__).parents[2] / "weights" / "encoder"

_FORMAT, _VERSION = "coh-eval adapter", 1
_CONFIG, _WEIGHTS, _RECORD = "adapter_config.json", "adapter_model.safetensors", "training.zip"


@dataclass(frozen=True, eq=False)
class Adapter:
    """`base` names the model that it was tuned for, and `base_mark` recognises a copy of that."""

    folder: Path
    base: str
    base_mark: int
    checksum: str
    seen: Seen
    knows_pooler: bool

    @classmethod
    def open(cls, folder: Path) -> "Adapter":
        for name in (_CONFIG, _WEIGHTS, _RECORD):
            if not (folder / name).is_file():
                raise ModelError(f"{folder} has no {name}; `coh-eval train-encoder` writes one")
        return cls._read(folder, (folder / _WEIGHTS).stat().st_mtime_ns)

    @classmethod
    @lru_cache(maxsize=8)
    def _read(cls, folder: Path, _changed_at: int) -> Self:
        record, arrays = read_archive(folder / _RECORD, _FORMAT, _VERSION)
        checksum = f"{crc32((folder / _WEIGHTS).read_bytes()):08x}"
        if record.get("checksum") != checksum or "seen" not in arrays:
            raise ModelError(
                f"the adapter in {folder} is damaged: its files do not belong together"
            )
        seen, knows_pooler = Seen(arrays["seen"]), record.get("pooler") == "fixed"
        return cls(folder, record["base"], record["base_mark"], checksum, seen, knows_pooler)

    def merge_into(self, network: Any, name: str) -> Any:
        from peft import PeftModel

        if mark_of(network) != self.base_mark:
            raise ModelError(
                f"the adapter in {self.folder} was tuned for {self.base}, and {name} is another "
                "model; tune that with `coh-eval train-encoder`, and give the result as `adapter`"
            )
        if network.lacked_pooler and not self.knows_pooler:
            logging.getLogger("coherence_eval").warning(
                "the adapter in %s was tuned over a random pooler that was not saved, so its "
                "scores mean nothing; tune it again with `coh-eval train-encoder`",
                self.folder,
            )
        try:
            return PeftModel.from_pretrained(network, self.folder).merge_and_unload().eval()
        except (KeyError, RuntimeError, TypeError, ValueError) as error:
            raise ModelError(f"the adapter in {self.folder} is damaged ({error})") from error


def mark_of(network: Any) -> int:
    """Return a checksum of some of its embeddings, whichever precision they were stored in."""
    return crc32((network.get_input_embeddings().weight[:200] > 0).cpu().numpy().tobytes())


def save_adapter(tuned: Any, folder: Path, record: dict[str, Any], seen: Seen) -> None:
    from peft import get_peft_model_state_dict
    from safetensors.torch import save

    state = get_peft_model_state_dict(tuned, save_embedding_layers=False)
    weights = save({name: tensor.half().cpu().contiguous() for name, tensor in state.items()})
    config = tuned.peft_config["default"].to_dict() | {"inference_mode": True}
    write_whole(folder / _CONFIG, json.dumps(config, indent=1, sort_keys=True, default=sorted))
    write_whole(folder / _WEIGHTS, weights)
    record = record | {"checksum": f"{crc32(weights):08x}", "pooler": "fixed"}
    write_archive(folder / _RECORD, _FORMAT, _VERSION, record, {"seen": seen.marks})
