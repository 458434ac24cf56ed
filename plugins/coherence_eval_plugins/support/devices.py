"""Checking for torch and its devices before any work."""

from coherence_eval import PluginError


def check_device(device: str) -> None:
    try:
        import torch
    except ImportError as error:
        raise PluginError(
            f"this needs torch ({error}); install coh-eval's extra `neural`, as with "
            "`pip install '.[neural]'` in a clone"
        ) from None
    try:
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # Each backend fails with a type of its own.
        cause = str(error).split("\n")[0].split(". ")[0][:200]
        raise PluginError(
            f'the device {device!r} is not available ({cause}); set device = "cpu", or install a '
            "build of torch that supports it"
        ) from None
