"""The texts behind an outcome's scores."""

from collections.abc import Sequence
from typing import NamedTuple

from coherence_eval.data.documents import Document


class Matchup(NamedTuple):
    """A document, and the rivals that it should beat, in the order of its outcome's `scores`.

    Each rival is a few words that name it, with an order of the document's sentences or else a
    document of its own.
    """

    document: Document
    rivals: Sequence[tuple[str, tuple[int, ...] | Document]]
