"""What a scorer that tunes itself learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from coherence_eval.documents import Document

if TYPE_CHECKING:
    from coherence_eval.components import Perturbation


@dataclass(frozen=True, kw_only=True)
class Curriculum:
    """Sound texts, and ways to damage them. `dev` may be empty. All runs share `checkpoints`."""

    documents: Sequence[Document]
    dev: Sequence[Document]
    perturbations: Sequence["Perturbation"]
    seed: int
    checkpoints: Path
