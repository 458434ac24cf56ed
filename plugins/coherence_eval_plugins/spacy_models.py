"""Finding and loading spaCy's pipelines."""

import sys
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

from coherence_eval import PluginError

if TYPE_CHECKING:
    from spacy.language import Language


def require_pipeline(model: str, reason: str) -> None:
    if Path(model).is_dir():
        return
    try:
        version(model)
    except PackageNotFoundError:
        raise PluginError(
            f"{reason}, and the spaCy model {model!r} is not installed; run "
            f"`{Path(sys.executable).name} -m spacy download {model}`, or install "
            f"spacy-model-{model} from conda-forge"
        ) from None


@cache
def load_pipeline(model: str, unused: tuple[str, ...]) -> "Language":
    import spacy

    try:
        return spacy.load(model, exclude=list(unused))
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise PluginError(f"cannot load the spaCy model {model!r}: {error}") from error
