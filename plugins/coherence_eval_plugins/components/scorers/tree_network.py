"""The `tree-network` scorer."""

from importlib.metadata import version
from typing import Annotated

from pydantic import AfterValidator, Field

from coherence_eval import Document, FeatureScorer, IntArray, Layer
from coherence_eval_plugins.engines.tree_network.graphs import (
    Architecture,
    Family,
    Graphs,
    graphs_of,
)
from coherence_eval_plugins.support.devices import check_device
from coherence_eval_plugins.support.layers import CLAUSES, RST
from coherence_eval_plugins.support.word_vectors import SIZE

_LAYERS: dict[Family, Layer] = {"tree": RST.name, "chains": "coreference"}


class TreeNetwork(FeatureScorer):
    """A small graph network that passes messages between clauses, along their rhetorical tree.

    Its ranker, `tree-pairwise`, has the options of the training.
    """

    name = "tree-network"
    made_for = "en"
    gives = Graphs
    default_ranker = "tree-pairwise"

    edges: Annotated[tuple[Family, ...], AfterValidator(lambda own: tuple(sorted(set(own))))] = (
        Field(
            default=("neighbours", "stems", "tree"),
            min_length=1,
            description="What joins two clauses: any of 'tree', the rhetorical links; 'stems', a "
            "content word that is repeated; 'chains', coreference; and 'neighbours', standing "
            "next to each other.",
        )
    )
    similarity: bool = Field(
        default=True,
        description="Whether an edge says how alike its two clauses, and their sentences, are by "
        "their word vectors.",
    )
    vector_size: int = Field(
        default=0,
        ge=0,
        le=SIZE,
        description="How many numbers of its mean word vector a clause starts with. The first "
        "ones say the most.",
    )
    hidden: int = Field(default=32, ge=1, le=1024, description="The size of a clause's state.")
    rounds: int = Field(default=2, ge=1, le=8, description="The rounds of passing messages.")
    dropout: float = Field(default=0.5, ge=0, lt=1, description="Dropout on the first states.")
    device: str = Field(default="cpu", description="Where to train, such as 'cuda' or 'cuda:1'.")

    @property
    def needs(self) -> frozenset[Layer]:  # type: ignore[override]
        return frozenset({"tags", CLAUSES.name, *(_LAYERS[e] for e in self.edges if e in _LAYERS)})

    def check(self) -> None:
        check_device(self.device)

    def versions(self) -> dict[str, str]:
        return {"torch": version("torch"), "nltk": version("nltk")}

    def featurize(self, document: Document, orders: IntArray) -> Graphs:
        return graphs_of(document, orders, Architecture(**self.model_dump()))
