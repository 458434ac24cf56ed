"""How each layer is written to files."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from coherence_eval import Document, Layer
from coherence_eval_plugins.commands.layers import pdtb_export


class Export(NamedTuple):
    """`files` gives a document's content for each of `folders`. `count` counts its items."""

    folders: tuple[str, ...]
    suffix: str
    files: Callable[[Document], Sequence[str]]
    count: Callable[[Document], int]


EXPORTS: Mapping[Layer, Export] = {
    "relations": Export(
        ("raw", "gold"), ".txt", pdtb_export.as_pdtb3, lambda each: len(each.relations or ())
    ),
}
