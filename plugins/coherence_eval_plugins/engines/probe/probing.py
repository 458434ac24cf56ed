"""The base model and the heads together."""

from functools import lru_cache
from pathlib import Path

from coherence_eval import ModelError
from coherence_eval_plugins.engines.probe.graph import Precision
from coherence_eval_plugins.engines.probe.heads import Heads, Measures
from coherence_eval_plugins.engines.probe.network import Network
from coherence_eval_plugins.engines.probe.reading import read, tokenised
from coherence_eval_plugins.engines.probe.wording import wording
from coherence_eval_plugins.support.hub import first_sentence
from coherence_eval_plugins.support.once import loaded_once


@loaded_once
def open_network(folder: Path, device: str, precision: Precision) -> Network:
    try:
        return Network(folder, device, precision)
    except Exception as error:  # The tokenizer, safetensors and the runtime each have their own.
        raise ModelError(
            f"cannot load the model in {folder} ({first_sentence(error)}); it must be a whole copy "
            "of the model that the heads were trained on"
        ) from error


# A batch is scored whole before its findings are asked for, and must not be read twice.
@lru_cache(maxsize=256)
def measure(network: Network, heads: Heads, sentences: tuple[str, ...]) -> Measures:
    if network.mark != heads.base_mark:
        raise ModelError(f"the heads were trained on another model than that in {network.folder}")
    tokens = tokenised(network, sentences)
    steps = (rows for rows, _ in read(network, tokens))
    return heads.detectors.measure(steps, *wording(network, tokens))
