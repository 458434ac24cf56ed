"""Finding the base model's files, without loading the runtime."""

import logging
from pathlib import Path

from coherence_eval import FetchError, ModelError
from coherence_eval_plugins.support.hub import PINNED, downloaded, first_sentence
from coherence_eval_plugins.support.once import loaded_once

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "tokenizer.json", "model.safetensors")


@loaded_once
def base_folder(name: str) -> Path:
    if Path(name).is_dir():
        if lacking := [each for each in FILES if not Path(name, each).is_file()]:
            raise ModelError(f"{name} has no {lacking[0]}; it needs {', '.join(FILES)}")
        return Path(name)
    from huggingface_hub import hf_hub_download

    try:
        if folder := downloaded(name, FILES):
            return folder
        for file in FILES:
            folder = Path(hf_hub_download(name, file, revision=PINNED.get(name))).parent
            if file == FILES[0]:
                logging.getLogger("coherence_eval").warning("downloading %s, once only", name)
        return Path(str(folder))
    except Exception as error:  # The hub's errors and its HTTP client's have no common base.
        raise FetchError(
            f"cannot download the model {name!r} ({first_sentence(error)}); check the connection, "
            "or copy the model to a local folder and give `--set scorer.model=FOLDER`"
        ) from error
