"""How each layer is written to files."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from coherence_eval import Document, Layer
from coherence_eval_plugins.commands.layers.conllu_export import as_conllu
from coherence_eval_plugins.commands.layers.pdtb_export import as_pdtb3
from coherence_eval_plugins.commands.layers.rs3_export import as_rs3
from coherence_eval_plugins.support.layers import CLAUSES, RST


class Export(NamedTuple):
    """A format that holds these `layers`. `files` gives a text's content for each of `folders`."""

    layers: frozenset[Layer]
    folders: tuple[str, ...]
    suffix: str
    files: Callable[[Document], Sequence[str]]


ITEMS: dict[Layer, str] = {
    "relations": "relations",
    "coreference": "chains",
    CLAUSES.name: "clauses",
    RST.name: "rhetorical links",
    "dependencies": "syntax trees",
}
"""What the items of each layer that can be written are called."""

EXPORTS = (
    Export(frozenset({"relations"}), ("raw", "gold"), ".txt", as_pdtb3),
    Export(frozenset(ITEMS) - {"relations"}, ("conllu",), ".conllu", as_conllu),
    Export(frozenset({RST.name}), ("rst",), ".rs3", as_rs3),
)
