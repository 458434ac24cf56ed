"""Loading pretrained models: by name or from a folder, as safetensors, never with their code."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from coherence_eval import ModelError, PluginError
from coherence_eval_plugins.support.devices import check_device
from coherence_eval_plugins.support.hub import PINNED, downloaded, first_sentence, revision_of

Precision = Literal["float32", "bfloat16", "int8"]

_FILES = ("model.safetensors", "tokenizer.json")


def require(device: str, precision: Precision, *libraries: str) -> None:
    check_device(device)
    if precision == "int8" and device != "cpu":
        raise PluginError(f'precision = "int8" runs on the CPU alone, and the device is {device!r}')
    for library in libraries:
        try:
            import_module(library)
        except ImportError as error:
            if find_spec(library):
                raise PluginError(
                    f"{library} is installed and cannot be imported ({error}); "
                    "`pip install --upgrade '.[neural]'` in a clone gets versions that fit"
                ) from error
            raise PluginError(
                f"this needs {library} ({error}); install coh-eval's extra `neural`, as with "
                "`pip install '.[neural]'` in a clone"
            ) from None


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Keep the libraries' chatter off the terminal, and say what to do if the model fails."""
    from transformers.utils import logging as chatter

    # Otherwise, for a model with no safetensors, it asks a service to open a pull request there.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "true"
    chatter.disable_progress_bar()  # type: ignore[no-untyped-call]
    loggers = list(map(logging.getLogger, ("transformers", "huggingface_hub")))
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # The hub, its HTTP client and each file's parser have their own.
        cause = first_sentence(error)
        if "trust_remote_code" in str(error):
            raise own_code(name) from None
        if Path(name).is_dir():
            raise ModelError(
                f"cannot load the model in {name} ({cause}); the folder needs a config.json, a "
                "tokenizer, and weights as safetensors"
            ) from error
        raise ModelError(
            f"cannot download the model {name!r} ({cause}); check the name and the connection, or "
            "copy the model to a local folder and give that in place of its name: in the spec, or "
            "as in `coh-eval score --set scorer.model=FOLDER` (for neural-blend, "
            "scorer.encoder and scorer.language_model)"
        ) from error
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def own_code(name: str) -> ModelError:
    return ModelError(f"the model {name} needs code of its own, which is never run; choose another")


def load_network(head: str, name: str, **config: Any) -> tuple[Any, Any, set[str]]:
    """Return the tokenizer, the network with this `head`, and the weights that its files lack."""
    import torch
    import transformers

    with loading(name):
        source, revision = source_of(name)
        network, report = getattr(transformers, f"AutoModelFor{head}").from_pretrained(
            source,
            revision=revision,
            dtype=torch.float32,
            trust_remote_code=False,
            use_safetensors=True,
            output_loading_info=True,
            **config,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            source, revision=revision, trust_remote_code=False
        )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(f"the model {name} has no tokenizer; copy its tokenizer's files beside it")
    for path, module in list(network.named_modules()):
        if isinstance(module, transformers.activations.NewGELUActivation):
            network.set_submodule(path, torch.nn.GELU("tanh"))  # The same, in one pass for eight.
    return tokenizer, network.eval(), set(report["missing_keys"])


def source_of(name: str, *files: str) -> tuple[str, str | None]:
    """Return what a library should open, and at which revision."""
    folder = downloaded(name, (*_FILES, *files))
    return (str(folder), None) if folder else (name, PINNED.get(name))


def most_tokens(tokenizer: Any, config: Any) -> int:
    # RoBERTa keeps two positions for itself.
    positions = getattr(config, "max_position_embeddings", None) or 1 << 20
    return int(min(tokenizer.model_max_length, positions - 2))


def version_of(name: str) -> str:
    return revision_of(downloaded(name, _FILES) or Path(name))


def quickest_precision() -> Precision:
    """A processor without bfloat16 emulates it, many times slower than float32."""
    import torch

    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    has_it = any(value for name, value in capabilities.items() if name.endswith("bf16"))
    return "bfloat16" if has_it else "float32"


def in_precision(network: Any, device: str, precision: Precision) -> Any:
    import torch

    if (device, precision) == ("cpu", "bfloat16") and quickest_precision() != precision:
        logging.getLogger("coherence_eval").warning(
            "torch finds no bfloat16 in this processor, so float32 may be many times faster"
        )
    if precision != "int8":
        return network.to(device, getattr(torch, precision))
    logging.getLogger("coherence_eval").warning(
        "int8 ruins the scores of some models, neural-blend's among them; compare it with float32"
    )
    from torch.ao import quantization
    from transformers.pytorch_utils import Conv1D

    # GPT-2's layers are linear ones under another name, which the quantiser would pass over.
    for name, module in list(network.named_modules()):
        if isinstance(module, Conv1D):
            linear = torch.nn.Linear(module.nx, module.nf, device="meta")
            linear.weight, linear.bias = torch.nn.Parameter(module.weight.T.clone()), module.bias
            network.set_submodule(name, linear)
    by_channel = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
    with warnings.catch_warnings(action="ignore"):  # Torch is moving this to another package.
        return quantization.quantize_dynamic(network, by_channel, inplace=True)  # type: ignore[no-untyped-call]
